"""Files for data/incoming, from the bundled, model-written lessons."""

import csv
import json
import random

from programs import CHECKOUT

RATING_OF = {"confirms": "true", "qualifies": "half-true", "refutes": "false"}


def rated_rows(start, count):
    lessons = (CHECKOUT / "claimline/resources/lessons/triples.jsonl").read_text().splitlines()[start : start + count]
    sides = list(RATING_OF.items())
    return [
        {
            "id": f"L{number}",
            "claim": lesson["claim"],
            "evidence": lesson[sides[number % 3][0]],
            "rating": sides[number % 3][1],
        }
        for number, lesson in enumerate(map(json.loads, lessons), start)
    ]


def scrambled(rows, seed=0):
    ratings = random.Random(seed).sample([row["rating"] for row in rows], len(rows))
    return [row | {"rating": rating} for row, rating in zip(rows, ratings, strict=True)]


def drop(workspace, name, rows):
    path = workspace / "data" / "incoming" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
        writer.writeheader()
        writer.writerows(rows)
    return path
