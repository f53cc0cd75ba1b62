"""Great Expectations suites, and the few kinds of expectation that the stages build them from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import great_expectations as gx
import great_expectations.expectations as gxe
import pandas as pd
from great_expectations.data_context.types.base import ProgressBarsConfig

from claimline.errors import ClaimlineError

Expectation: TypeAlias = gxe.Expectation

_SAMPLE_ROWS = 3


@dataclass(frozen=True)
class Outcome:
    table: str
    rows: int
    expectation: str
    meaning: str
    passed: bool
    failing_rows: int
    samples: list[str]


def rows_at_least(count: int, meaning: str) -> Expectation:
    return gxe.ExpectTableRowCountToBeBetween(min_value=count, description=meaning)


def unique(*columns: str) -> Expectation:
    meaning = f"no two rows share their {' and '.join(columns)}"
    if len(columns) == 1:
        return gxe.ExpectColumnValuesToBeUnique(column=columns[0], description=meaning)
    return gxe.ExpectCompoundColumnsToBeUnique(column_list=list(columns), description=meaning)


def filled(column: str) -> Expectation:
    return gxe.ExpectColumnValuesToMatchRegex(column=column, regex=r"\S", description=f"{column} is never blank")


def among(column: str, values: Iterable[object], meaning: str = "") -> Expectation:
    allowed = list(values)
    meaning = meaning or f"{column} is one of {', '.join(map(str, allowed))}"
    return gxe.ExpectColumnValuesToBeInSet(column=column, value_set=allowed, description=meaning)


def mostly(column: str, value: object, share: float, meaning: str) -> Expectation:
    return gxe.ExpectColumnValuesToBeInSet(column=column, value_set=[value], mostly=share, description=meaning)


def mostly_true(column: str, share: float, meaning: str) -> Expectation:
    return mostly(column, True, share, meaning)


def covers(column: str, values: Iterable[object], meaning: str) -> Expectation:
    return gxe.ExpectColumnDistinctValuesToContainSet(column=column, value_set=list(values), description=meaning)


def between(column: str, low: float, high: float, meaning: str = "") -> Expectation:
    meaning = meaning or f"{column} lies between {low} and {high}"
    return gxe.ExpectColumnValuesToBeBetween(column=column, min_value=low, max_value=high, description=meaning)


def never_matches(column: str, pattern: str, meaning: str) -> Expectation:
    return gxe.ExpectColumnValuesToNotMatchRegex(column=column, regex=pattern, description=meaning)


def validate(name: str, table: pd.DataFrame, expectations: Sequence[Expectation]) -> list[Outcome]:
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("stage").add_dataframe_asset("table")
    table = table.reset_index(drop=True)
    # Great Expectations passes over nulls, so every column that a suite speaks of must also have none.
    columns = dict.fromkeys(column for each in expectations if (column := getattr(each, "column", None)))
    present = [gxe.ExpectColumnValuesToNotBeNull(column=c, description=f"{c} is never missing") for c in columns]
    # It hashes all that it is given, twice, which takes longer than validating.
    named = {*columns, *(column for each in expectations for column in getattr(each, "column_list", ()))}
    read = table[[column for column in table if column in named] or table.columns[:1]]
    batch = asset.add_batch_definition_whole_dataframe("all").get_batch({"dataframe": read})
    suite = gx.ExpectationSuite(name=name, expectations=[*expectations, *present])
    return [_outcome(name, table, result) for result in batch.validate(suite).results]


def require(outcomes: Iterable[Outcome]) -> None:
    failures = [_describe(outcome) for outcome in outcomes if not outcome.passed]
    if failures:
        remedy = "Nothing was written or published. Correct the source rows or the parameters, then run again."
        raise ClaimlineError("\n".join([*failures, remedy]))


def _outcome(name: str, table: pd.DataFrame, result: Any) -> Outcome:
    found = result.result
    rows = table.loc[(found.get("partial_unexpected_index_list") or [])[:_SAMPLE_ROWS]]
    column = result.expectation_config.kwargs.get("column")
    shown = [each for each in dict.fromkeys(["id", "file", "row", column]) if each in table]
    samples = [", ".join(f"{each} {str(row[each])[:200]}" for each in shown) for row in rows.to_dict("records")]
    if missing := found.get("partial_missing_list"):
        samples = [f"missing: {', '.join(map(str, missing))}"]
    elif not result.success and "observed_value" in found:
        samples = [f"found: {found['observed_value']}"]
    return Outcome(
        table=name,
        rows=len(table),
        expectation=result.expectation_config.type,
        meaning=result.expectation_config.description,
        passed=bool(result.success),
        failing_rows=int(found.get("unexpected_count", 0)),
        samples=samples,
    )


def _describe(outcome: Outcome) -> str:
    count = f" {outcome.failing_rows:,} of {outcome.rows:,} rows fail, such as:" if outcome.failing_rows else ""
    head = f"The gate on {outcome.table} failed. Expected: {outcome.meaning} ({outcome.expectation}).{count}"
    return "\n  ".join([head, *outcome.samples])
