# The only statement of the graph. `claimline run` makes a Prefect task of each stage, then publishes the bundle.
# .claimline/code/STAGE holds the fingerprint of the code and the libraries that a stage uses.
stages:
  # Claims
  ingest_liar:
    desc: Read and repair LIAR-PLUS.
    cmd: python -m claimline.tasks ingest_liar
    deps:
      - .claimline/code/ingest_liar
      - ${sources.liar_plus}
    params: [profile, terms, ingest]
    outs: [data/liar, reports/gates/ingest_liar.json]

  ingest_claims:
    desc: Read the other corpora of labelled claims, without fact-checkers' own pages.
    cmd: python -m claimline.tasks ingest_claims
    deps:
      - .claimline/code/ingest_claims
      - ${sources.watclaimcheck}
      - ${sources.multifc}
      - ${sources.xclaimcheck}
      - ${sources.averitec}
      - ${sources.averitec_web}
      - ${sources.vitaminc}
      - ${sources.wice}
      - ${sources.defacto}
      - ${sources.fm2}
    params: [terms, ingest, ingest_claims]
    outs: [data/claims, reports/gates/ingest_claims.json]

  ingest_new:
    desc: Read the rated claims in data/incoming, less those in quarantine.
    cmd: python -m claimline.tasks ingest_new
    deps:
      - .claimline/code/ingest_new
      - data/incoming
      - data/batches.json
    params: [ingest, ingest_new]
    outs: [data/new, reports/gates/ingest_new.json]

  assign_splits:
    desc: Keep each published split, and mark the claims that corpora share.
    cmd: python -m claimline.tasks assign_splits
    deps:
      - .claimline/code/assign_splits
      - data/liar/claims.parquet
      - data/claims/claims.parquet
      - data/claims/listing.parquet
      - data/new/claims.parquet
    params: [assign_splits]
    outs: [data/splits, reports/gates/assign_splits.json]

  group_topics:
    desc: Give each claim its topics and domains.
    cmd: python -m claimline.tasks group_topics
    deps:
      - .claimline/code/group_topics
      - data/splits/claims.parquet
      - data/claims/reviews.parquet
      - data/liar/documents.parquet
    params: [group_topics]
    outs: [data/topics, reports/gates/group_topics.json]

  hold_out:
    desc: Gather the validation claims on which versions are compared.
    cmd: python -m claimline.tasks hold_out
    deps:
      - .claimline/code/hold_out
      - data/splits/claims.parquet
      - data/topics/claims.parquet
      - data/liar/documents.parquet
      - data/claims/documents.parquet
      - data/new/documents.parquet
    params: [hold_out]
    outs: [data/held_out, reports/gates/hold_out.json]

  # Evidence
  train_retriever:
    desc: Learn to match a claim with its own review article, on each domain and on all.
    cmd: python -m claimline.tasks train_retriever
    deps:
      - .claimline/code/train_retriever
      - data/topics/reviews.parquet
    params: [train_retriever, group_topics, models.encoder, models.claim_tower, models.sentence_tower, runtime]
    outs: [models/retriever, reports/gates/train_retriever.json]

  retrieve:
    desc: Find the documents and sentences that bear on each claim.
    cmd: python -m claimline.tasks retrieve
    deps:
      - .claimline/code/retrieve
      - data/topics/claims.parquet
      - data/liar/documents.parquet
      - data/claims/documents.parquet
      - data/new/documents.parquet
      - models/retriever
    params: [retrieve, models.encoder, runtime]
    outs: [data/evidence, reports/gates/retrieve.json]

  train_nli:
    desc: Learn textual entailment, unless a pretrained model serves.
    cmd: python -m claimline.tasks train_nli
    deps:
      - .claimline/code/train_nli
      - ${sources.nli}
    params: [train_nli, models.nli, runtime]
    outs: [models/nli, reports/gates/train_nli.json]

  # MAGIC
  argue:
    desc: Make one argument a document.
    cmd: python -m claimline.tasks argue
    deps:
      - .claimline/code/argue
      - data/topics/claims.parquet
      - data/evidence
      - models/nli
    params: [argue, llm, models.llm, models.nli, runtime]
    outs: [data/arguments, reports/gates/argue.json]

  train_checker:
    desc: Learn the five ratings, on each domain and on all.
    cmd: python -m claimline.tasks train_checker
    deps:
      - .claimline/code/train_checker
      - data/topics/claims.parquet
      - data/arguments/rounds.parquet
    params: [train_checker, models.encoder, models.checker, runtime]
    outs: [models/checker, reports/gates/train_checker.json]

  # Detection
  shorten:
    desc: Cut long evidence down by textual entailment.
    cmd: python -m claimline.tasks shorten
    deps:
      - .claimline/code/shorten
      - data/topics/claims.parquet
      - data/evidence/sentences.parquet
      - models/nli
    params: [shorten, models.nli, runtime]
    outs: [data/shortened, reports/gates/shorten.json]

  train_detector:
    desc: Learn true, half-true and false.
    cmd: python -m claimline.tasks train_detector
    deps:
      - .claimline/code/train_detector
      - data/topics/claims.parquet
      - data/shortened/sentences.parquet
      - data/liar/documents.parquet
      - models/retriever
      - models/nli
    params: [train_detector, retrieve, shorten, models.detector, models.encoder, models.nli, runtime]
    outs: [models/detector, reports/gates/train_detector.json]

  # Verdicts
  read_evidence:
    desc: Read training claims and lessons against their evidence, and learn which words it does not show.
    cmd: python -m claimline.tasks read_evidence
    deps:
      - .claimline/code/read_evidence
      - data/splits/claims.parquet
      - data/liar/documents.parquet
      - data/claims/documents.parquet
      - data/new/documents.parquet
    params: [read_evidence, passages, models.reader, models.encoder, runtime]
    outs: [data/readings, models/marker, reports/gates/read_evidence.json]

  train_judge:
    desc: Learn to weigh the readings and the detector's answer into a verdict.
    cmd: python -m claimline.tasks train_judge
    deps:
      - .claimline/code/train_judge
      - data/readings/claims.parquet
      - models/marker
      - models/nli
      - models/detector
    params: [train_judge, shorten, second_reader, models.reader, models.second_reader, models.nli, runtime]
    outs: [models/judge, reports/gates/train_judge.json]

  give_verdicts:
    desc: Judge test claims of every corpus, as `check` would.
    cmd: python -m claimline.tasks give_verdicts
    deps:
      - .claimline/code/give_verdicts
      - data/splits/claims.parquet
      - data/topics/claims.parquet
      - data/liar/documents.parquet
      - data/claims/documents.parquet
      - data/new/documents.parquet
      - data/shortened/sentences.parquet
      - models/nli
      - models/detector
      - models/judge
    params: [give_verdicts, passages, shorten, second_reader,
             models.reader, models.second_reader, models.encoder, models.nli, runtime]
    outs: [data/verdicts, reports/gates/give_verdicts.json]

  probe_detector:
    desc: Try the verdicts on plain evidence, and on other claims' evidence.
    cmd: python -m claimline.tasks probe_detector
    deps:
      - .claimline/code/probe_detector
      - ${sources.fever_symmetric}
      - data/topics/claims.parquet
      - data/liar/documents.parquet
      - models/nli
      - models/detector
      - models/judge
    params: [give_verdicts, passages, shorten, second_reader,
             models.reader, models.second_reader, models.encoder, models.nli, runtime]
    outs: [data/probes, reports/gates/probe_detector.json]

  # Editing
  ingest_paraphrases:
    desc: Read the paraphrase pairs, with no sentence in two splits.
    cmd: python -m claimline.tasks ingest_paraphrases
    deps:
      - .claimline/code/ingest_paraphrases
      - ${sources.paraphrases}
    outs: [data/paraphrases, reports/gates/ingest_paraphrases.json]

  ingest_treebank:
    desc: Read the sentences with gold roles and constituents.
    cmd: python -m claimline.tasks ingest_treebank
    deps:
      - .claimline/code/ingest_treebank
      - ${sources.ewt_propbank}
    outs: [data/treebank, reports/gates/ingest_treebank.json]

  train_tagger:
    desc: Learn parts of speech, constituents and roles, unless AllenNLP serves.
    cmd: python -m claimline.tasks train_tagger
    deps:
      - .claimline/code/train_tagger
      - data/treebank/sentences.parquet
    params: [train_tagger, models.encoder, runtime]
    outs: [models/tagger, reports/gates/train_tagger.json]

  tag_roles:
    desc: Mark the semantic roles in each paraphrase, and mask its original.
    cmd: python -m claimline.tasks tag_roles
    deps:
      - .claimline/code/tag_roles
      - data/paraphrases/pairs.parquet
      - models/tagger
    params: [tag_roles, train_tagger, models.encoder, runtime]
    outs: [data/roles, reports/gates/tag_roles.json]

  gather_corrections:
    desc: Pick the passages for claims that people have corrected.
    cmd: python -m claimline.tasks gather_corrections
    deps:
      - .claimline/code/gather_corrections
      - data/splits/claims.parquet
      - data/liar/documents.parquet
      - data/claims/documents.parquet
      - data/new/documents.parquet
      - models/marker
    params: [gather_corrections, passages, models.reader, models.encoder, runtime]
    outs: [data/corrected, reports/gates/gather_corrections.json]

  train_editor:
    desc: Learn to fill a masked sentence from its paraphrase, and to correct a claim.
    cmd: python -m claimline.tasks train_editor
    deps:
      - .claimline/code/train_editor
      - data/roles/pairs.parquet
      - data/corrected/claims.parquet
    params: [train_editor, models.editor, runtime]
    outs: [models/editor, reports/gates/train_editor.json]

  train_ranker:
    desc: Learn to choose among a claim's candidate corrections.
    cmd: python -m claimline.tasks train_ranker
    deps:
      - .claimline/code/train_ranker
      - data/corrected/claims.parquet
      - models/editor
    params: [edit.beams, models.editor, runtime]
    outs: [models/ranker, reports/gates/train_ranker.json]

  edit:
    desc: Correct the half-true and false test claims, and those that people have corrected.
    cmd: python -m claimline.tasks edit
    deps:
      - .claimline/code/edit
      - ${sources.fever_symmetric}
      - data/topics/claims.parquet
      - data/splits/claims.parquet
      - data/liar/documents.parquet
      - data/claims/documents.parquet
      - data/new/documents.parquet
      - models/detector
      - models/judge
      - models/editor
      - models/ranker
      - models/tagger
      - models/nli
    params: [edit, passages, shorten, second_reader, train_tagger,
             models.reader, models.second_reader, models.encoder, models.nli, runtime]
    outs: [data/edits, reports/gates/edit.json]

  judge_edits:
    desc: Ask the detector, and a judge that had no part in them, about the corrections.
    cmd: python -m claimline.tasks judge_edits
    deps:
      - .claimline/code/judge_edits
      - data/edits/claims.parquet
      - models/detector
    params: [judge_edits, models.edit_judge, models.reader, runtime]
    outs: [data/judged, reports/gates/judge_edits.json]

  # Scanning
  train_spotter:
    desc: Learn which sentences are worth checking.
    cmd: python -m claimline.tasks train_spotter
    deps:
      - .claimline/code/train_spotter
      - ${sources.checkthat24}
    params: [terms, train_spotter, evaluate, models.encoder, runtime]
    outs: [models/spotter, reports/gates/train_spotter.json]

  # Results
  evaluate:
    desc: Score every model and its controls on the test splits.
    cmd: python -m claimline.tasks evaluate
    deps:
      - .claimline/code/evaluate
      - data/splits/claims.parquet
      - data/topics/claims.parquet
      - data/topics/classifier.parquet
      - data/evidence
      - data/arguments/rounds.parquet
      - data/verdicts
      - data/probes/verdicts.parquet
      - data/roles/pairs.parquet
      - data/judged/edits.parquet
      - models/retriever
      - models/checker
      - models/detector
      - models/judge
      - models/tagger
      - models/editor
      - models/ranker
    params: [evaluate, profile, argue.arguer, train_checker, models.encoder, models.checker, runtime]
    outs: [reports/predictions, reports/gates/evaluate.json]
    metrics: [reports/metrics.json]

  bundle:
    desc: Gather all that the registered models need.
    cmd: python -m claimline.tasks bundle
    deps:
      - .claimline/code/bundle
      - data/topics/claims.parquet
      - data/corrected/claims.parquet
      - models/retriever
      - models/checker
      - models/detector
      - models/judge
      - models/tagger
      - models/editor
      - models/ranker
      - models/spotter
      - reports/metrics.json
      - models/nli
    params: [profile, sources, retrieve, argue, llm, train_checker, passages, shorten, second_reader, train_tagger, edit,
             models.encoder, models.reader, models.second_reader, models.nli, models.llm, models.checker, runtime.device]
    outs: [models/bundle, reports/gates/bundle.json]
