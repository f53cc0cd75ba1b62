"""The claim that a model's signature, the REST schema and the command line show as their example."""

EXAMPLE = {
    "claim": "The stadium renovation will create 4,000 local jobs.",
    "evidence": ["The stadium renovation is expected to create 4,000 jobs. Most of these jobs are temporary."],
}
