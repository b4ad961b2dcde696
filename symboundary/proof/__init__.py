"""The prover, the kernel that alone makes theorems, cited results and counterexamples."""
