"""Classified points, written as a table or as sentences."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

from symboundary.model.parameters import Parameters

FORMATS = ("text", "csv", "tsv")

# A spreadsheet would run these as formulas, or turn them into dates and other numbers.
_NOT_KEPT = re.compile(r"\s*[-+=@＋－＝＠].*|\d[\d\s.,:/%eE+-]*|\.\d+")
_KEPT_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,10})(\.[0-9]{0,3}[1-9])?")

# A point's values as text, the classes that win there, and every class's posterior.
Prediction = tuple[Sequence[str], Sequence[int], Sequence[float]]


def _as_text(cell: str) -> str:
    return f"'{cell}" if _NOT_KEPT.fullmatch(cell) and not _KEPT_NUMBER.fullmatch(cell) else cell


class Writer:
    def __init__(self, parameters: Parameters, kind: str, stream: TextIO) -> None:
        self._parameters, self._kind, self._stream = parameters, kind, stream
        self._names = [c.name for c in parameters.classes]
        self._started = False

    def write(self, predictions: Iterable[Prediction]) -> None:
        (self._sentences if self._kind == "text" else self._table)(predictions)

    def _table(self, predictions: Iterable[Prediction]) -> None:
        delimiter = "\t" if self._kind == "tsv" else ","
        table = csv.writer(self._stream, delimiter=delimiter, lineterminator="\n")
        if not self._started:
            posteriors = [f"P({name})" for name in self._names]
            table.writerow(map(_as_text, [*self._parameters.features, "class", *posteriors, "tie"]))
            self._started = True
        cells = list(map(_as_text, self._names))
        table.writerows(
            [
                *point,
                cells[winners[0]],
                *[f"{p:.6g}" for p in posteriors],
                "yes" if winners[1:] else "no",
            ]
            for point, winners, posteriors in predictions
        )

    def _sentences(self, predictions: Iterable[Prediction]) -> None:
        for point, winners, posteriors in predictions:
            first, *tied = (self._names[k] for k in winners)
            remark = ""
            if tied:
                remark = f" (an exact tie with {', '.join(tied)}; the first class listed is taken)"
            elif self._parameters.loss is not None:
                remark = " (the decision of least expected loss)"
            lines = [f"x = ({', '.join(point)}): class {first}{remark}"]
            pairs = zip(self._names, posteriors, strict=True)
            lines += [f"  P({name} | x) = {_posterior(p)}" for name, p in pairs]
            self._stream.write("\n".join(lines) + "\n")


def _posterior(value: float) -> str:
    return f"{value:.6g}" if value >= 1e-300 else "less than 1e-300"
