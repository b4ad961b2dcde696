"""The six covariance assumptions."""

from enum import Enum

from symboundary.errors import unknown
from symboundary.expressions import names
from symboundary.expressions.written import Expr, Identity, diag, square, times


class Assumption(Enum):
    """What is assumed of the covariances. Each is listed before all that are wider."""

    SHARED_SPHERICAL = "shared-spherical"
    SHARED_DIAGONAL = "shared-diagonal"
    SHARED = "shared"
    SPHERICAL = "spherical"
    DIAGONAL = "diagonal"
    FULL = "full"

    @classmethod
    def named(cls, name: str) -> "Assumption":
        """The assumption with this name, or with one that libraries use, such as "lda"."""
        known = {assumption.value: assumption for assumption in cls} | {
            "isotropic": cls.SHARED_SPHERICAL,
            "lda": cls.SHARED,
            "tied": cls.SHARED,
            "naive-bayes": cls.DIAGONAL,
            "gnb": cls.DIAGONAL,
            "diag": cls.DIAGONAL,
            "qda": cls.FULL,
        }
        key = "-".join(str(name).lower().replace("_", " ").split())
        if key not in known:
            raise unknown("assumption", name, known)
        return known[key]

    @classmethod
    def narrowest(cls, *, shared: bool, spherical: bool, diagonal: bool) -> "Assumption":
        """The narrowest assumption of covariances with these properties.

        >>> Assumption.narrowest(shared=True, spherical=False, diagonal=True).value
        'shared-diagonal'
        """
        if spherical:
            return cls.SHARED_SPHERICAL if shared else cls.SPHERICAL
        if diagonal:
            return cls.SHARED_DIAGONAL if shared else cls.DIAGONAL
        return cls.SHARED if shared else cls.FULL

    @property
    def is_shared(self) -> bool:
        return self.value.startswith("shared")

    @property
    def is_spherical(self) -> bool:
        return self.value.endswith("spherical")

    @property
    def is_diagonal(self) -> bool:
        """Whether the features are uncorrelated, as under the spherical assumptions too."""
        return self.is_spherical or self.value.endswith("diagonal")

    def implies(self, wider: "Assumption") -> bool:
        """Whether all covariances that meet this assumption also meet the other."""
        return (
            self.is_shared >= wider.is_shared
            and self.is_spherical >= wider.is_spherical
            and self.is_diagonal >= wider.is_diagonal
        )

    def deviation(self, of_class: str, feature: str) -> Expr:
        """The standard deviation of a feature in a class, under a diagonal assumption."""
        return names.deviation(
            None if self.is_shared else of_class, None if self.is_spherical else feature
        )

    def covariance(self, of_class: str, index: str = "j") -> Expr:
        """What the covariance of a class is under this assumption."""
        if not self.is_diagonal:
            return names.covariance(None if self.is_shared else of_class)
        variance = square(self.deviation(of_class, index))
        return times(variance, Identity()) if self.is_spherical else diag(index, variance)
