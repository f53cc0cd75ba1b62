# The baselines and ablations: `claimline run study`. Retraining does not pay for them.
vars: [../params.yaml]
stages:
  study_sample:
    desc: Choose the claims and documents on which every system is compared.
    wdir: ..
    cmd: python -m claimline.tasks study_sample
    deps:
      - .claimline/code/study_sample
      - data/topics/claims.parquet
      - data/evidence/by_domain.parquet
    params: [study]
    outs: [data/study/sample, reports/study/gates/study_sample.json]

  study_argue:
    desc: Argue them with the LLM, by quotation, and with the larger LLM if there is one.
    wdir: ..
    cmd: python -m claimline.tasks study_argue
    deps:
      - .claimline/code/study_argue
      - data/study/sample
      - models/nli
    params: [argue, llm, larger_llm, models.llm, models.larger_llm, models.nli, runtime]
    outs: [data/study/arguments, reports/study/gates/study_argue.json]

  study_judges:
    desc: Refine under each judge, and ask a third model whether the arguments hold.
    wdir: ..
    cmd: python -m claimline.tasks study_judges
    deps:
      - .claimline/code/study_judges
      - data/study/sample
      - models/nli
    params: [study_judges, argue, llm, models.llm, models.nli, models.judge, runtime]
    outs: [data/study/judges, reports/study/gates/study_judges.json]

  study_baselines:
    desc: Score the controls, the zero-shot LLMs, both arguers and the registered method.
    wdir: ..
    cmd: python -m claimline.tasks study_baselines
    deps:
      - .claimline/code/study_baselines
      - data/study/sample
      - data/study/arguments
      - data/arguments/rounds.parquet
      - models/retriever
      - models/checker
    params: [train_checker, llm, larger_llm, models.llm, models.larger_llm, models.encoder, models.checker, runtime]
    outs: [data/study/baselines, reports/study/gates/study_baselines.json]

  study_encoder:
    desc: Tune and score the encoder checker on each kind of input.
    wdir: ..
    cmd: python -m claimline.tasks study_encoder
    deps:
      - .claimline/code/study_encoder
      - data/study/sample
      - data/study/arguments
    params: [study_encoder, models.study_encoder, models.encoder, models.larger_llm, runtime]
    outs: [data/study/encoder, reports/study/gates/study_encoder.json]

  study_seq2seq:
    desc: Tune and score the seq2seq checker on each kind of input.
    wdir: ..
    cmd: python -m claimline.tasks study_seq2seq
    deps:
      - .claimline/code/study_seq2seq
      - data/study/sample
      - data/study/arguments
    params: [study_seq2seq, models.study_seq2seq, models.encoder, models.larger_llm, runtime]
    outs: [data/study/seq2seq, reports/study/gates/study_seq2seq.json]

  study_retrieval:
    desc: Score the retriever and BM25 against PolitiHop's chosen sentences.
    wdir: ..
    cmd: python -m claimline.tasks study_retrieval
    deps:
      - .claimline/code/study_retrieval
      - ${sources.politihop}
      - models/retriever
    params: [train_retriever, models.encoder, models.claim_tower, models.sentence_tower, runtime]
    outs: [data/study/retrieval, reports/study/gates/study_retrieval.json]

  study_shorten:
    desc: Make LIAR-PLUS-PLUS, and score both rules of shortening against PolitiHop.
    wdir: ..
    cmd: python -m claimline.tasks study_shorten
    deps:
      - .claimline/code/study_shorten
      - ${sources.politihop}
      - data/liar
      - models/retriever
      - models/nli
    params: [study_shorten, shorten, models.encoder, models.nli, runtime]
    outs: [data/study/liar_plus_plus, data/study/shortening, reports/study/gates/study_shorten.json]

  study_detectors:
    desc: Tune and score the half-truth paper's detectors and their controls.
    wdir: ..
    cmd: python -m claimline.tasks study_detectors
    deps:
      - .claimline/code/study_detectors
      - ${sources.liar_plus}
      - ${sources.word_vectors}
      - data/splits/claims.parquet
      - data/study/liar_plus_plus
    params: [study_detectors, models.study_detector, models.encoder, runtime]
    outs: [data/study/detectors, reports/study/gates/study_detectors.json]

  study_train_editors:
    desc: Tune the paper's editor, with roles and without.
    wdir: ..
    cmd: python -m claimline.tasks study_train_editors
    deps:
      - .claimline/code/study_train_editors
      - data/roles/pairs.parquet
    params: [train_editor, models.editor, runtime]
    outs: [models/study/editors, reports/study/gates/study_train_editors.json]

  study_editors:
    desc: Have every editor correct the same claims, and judge the corrections.
    wdir: ..
    cmd: python -m claimline.tasks study_editors
    deps:
      - .claimline/code/study_editors
      - ${sources.fever_symmetric}
      - ${sources.other_editors}
      - data/topics/claims.parquet
      - data/liar/documents.parquet
      - models/retriever
      - models/detector
      - models/judge
      - models/tagger
      - models/editor
      - models/ranker
      - models/study/editors
      - models/nli
    params: [study_editors, edit, retrieve, passages, shorten, train_tagger, llm, second_reader, runtime,
             models.reader, models.second_reader,
             models.encoder, models.nli, models.llm, models.study_gpt, models.study_roberta, models.edit_judge]
    outs: [data/study/editors, reports/study/gates/study_editors.json]

  study_tables:
    desc: Work out the tables.
    wdir: ..
    cmd: python -m claimline.tasks study_tables
    deps:
      - .claimline/code/study_tables
      - data/study/sample
      - data/study/judges
      - data/study/baselines
      - data/study/encoder
      - data/study/seq2seq
      - data/study/retrieval
      - data/study/shortening
      - data/study/detectors
      - data/study/editors
    params: [evaluate, profile, study.documents]
    outs: [reports/study/predictions, reports/study/index.html, reports/study/gates/study_tables.json]
    metrics: [reports/study/metrics.json]
