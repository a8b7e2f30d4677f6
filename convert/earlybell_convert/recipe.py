"""A recipe: every choice that decides which model `convert` makes."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from earlybell_convert.errors import ConvertError

RECIPES = Path(__file__).parent / "recipes"


@dataclass(frozen=True)
class TeacherRecipe:
    model: str
    layers: int
    epochs: float
    learning_rate: float
    ordinary_lines: int


@dataclass(frozen=True)
class TransferRecipe:
    ordinary_lines: int
    variants: int


@dataclass(frozen=True)
class StudentRecipe:
    layers: int
    heads: int
    inner: int
    vocabulary: int
    epochs: float
    learning_rate: float


@dataclass(frozen=True)
class CorrectionRecipe:
    epochs: float
    learning_rate: float
    reminder_share: float
    ordinary_lines: int


@dataclass(frozen=True)
class PolicyRecipe:
    ordinary_lines: int
    false_alert_rate: float


@dataclass(frozen=True)
class Recipe:
    seed: int
    teacher: TeacherRecipe
    transfer: TransferRecipe
    student: StudentRecipe
    correct: CorrectionRecipe
    policy: PolicyRecipe


def load_recipe(name: str) -> Recipe:
    """From a TOML file, or by the name of one in recipes/."""
    path = Path(name) if name.endswith(".toml") else RECIPES / f"{name}.toml"
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
        return Recipe(
            table["seed"],
            TeacherRecipe(**table["teacher"]),
            TransferRecipe(**table["transfer"]),
            StudentRecipe(**table["student"]),
            CorrectionRecipe(**table["correct"]),
            PolicyRecipe(**table["policy"]),
        )
    except KeyError as error:
        raise ConvertError(f"The recipe {path} lacks {error}.") from error
    except (OSError, ValueError, TypeError) as error:
        raise ConvertError(f"Cannot use the recipe {path}: {error}") from error
