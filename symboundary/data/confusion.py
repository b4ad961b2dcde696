"""The confusion matrix of classified points whose true classes are known."""

import numpy as np

from symboundary.model.parameters import Parameters


class ConfusionCounts:
    """How often each class got each decision. It prints as a table, with the error rate."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._counts = np.zeros((len(parameters.classes), len(parameters.decisions)), int)

    def add(self, classes: np.ndarray, decisions: np.ndarray) -> None:
        cells = np.ravel_multi_index((classes, decisions), self._counts.shape)
        self._counts += np.bincount(cells, minlength=self._counts.size).reshape(self._counts.shape)

    def __str__(self) -> str:
        names, total = self._parameters.decisions, int(self._counts.sum())
        if not total:
            return "No point has both its features and its class, so there is no error rate."
        table = [["", *names]]
        table += [[names[k], *map(str, row)] for k, row in enumerate(self._counts.tolist())]
        first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
        lines = ["Confusion matrix (row = true class, column = decision):"]
        lines += [
            "  ".join([name.ljust(first), *map(str.rjust, row, widths)]) for name, *row in table
        ]
        rejected = int(self._counts[:, len(self._counts) :].sum())
        wrong = total - rejected - int(self._counts.trace())
        lines.append(f"Error rate: {wrong:,} of {total:,} = {wrong / total:.4g}")
        if self._parameters.reject is not None:
            lines.append(f"Rejected: {rejected:,} of {total:,} = {rejected / total:.4g}")
        return "\n".join(lines)
