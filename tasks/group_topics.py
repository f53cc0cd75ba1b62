"""Give each claim its topics and domains, and say which models it serves."""

from claimline import gates
from claimline.records import SPLITS
from claimline.sources.corpus import Dropped
from claimline.sources.settings import TopicSettings
from claimline.sources.topics import domains_of, require_known_topics, topics_of
from claimline.tasks.stage import Stage


def run(stage: Stage) -> None:
    domains = stage.settings(TopicSettings).domains
    claims = stage.read("data/splits/claims.parquet")
    require_known_topics({subject for subjects in claims["subjects"] for subject in subjects}, domains)
    claims["topics"] = [topics_of(subjects, domains) for subjects in claims["subjects"]]
    claims["domains"] = [domains_of(topics, domains) for topics in claims["topics"]]
    is_liar = claims["corpus"] == "liar_plus"
    stand_in = is_liar.all()
    claims["for_checker"] = (stand_in | ~is_liar) & claims["domains"].map(bool)
    claims["for_detector"] = is_liar | ((claims["split"] == "test") & claims["unseen"])
    used = claims["for_checker"] | claims["for_detector"]
    stage.write("data/topics/claims.parquet", claims[used], gates.unique("id"))
    stage.write_dropped("data/topics", [Dropped(own, "claim", "in no domain") for own in claims.loc[~used, "id"]])

    usable = claims[claims["for_checker"] & claims["fit_own"]]
    for split in SPLITS:
        meaning = f"every domain under group_topics.domains has {split} claims"
        rows = usable[usable["split"] == split].explode("domains")
        stage.gate(f"the checker's {split} claims", rows, gates.covers("domains", domains, meaning))

    texts = stage.read("data/liar/documents.parquet" if stand_in else "data/claims/reviews.parquet")
    learnable = claims[claims["for_checker"] & claims["fit_shared"] & (claims["split"] != "test")]
    reviews = learnable[["id", "key", "claim", "split", "topics"]].merge(texts[["id", "text"]], on="id")
    stage.write("data/topics/reviews.parquet", reviews, gates.unique("id"), gates.filled("text"))
