"""gᵢ − gⱼ, worked step by step: in general for an assumption, or for one model."""
