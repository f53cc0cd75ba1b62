# The version of the workspace's layout. Leave it as it is.
format: 3
# Labels the registered models, and gives the value of any parameter that is left out.
profile: sample

# The folder of each corpus.
sources:
  averitec: data/sample/averitec
  averitec_web: data/sample/averitec_web
  checkthat24: data/sample/checkthat24
  defacto: data/sample/defacto
  ewt_propbank: data/sample/ewt_propbank
  fever_symmetric: data/sample/fever_symmetric
  fm2: data/sample/fm2
  liar_plus: data/sample/liar_plus
  multifc: data/sample/multifc
  nli: data/sample/nli
  other_editors: data/sample/other_editors
  paraphrases: data/sample/paraphrases
  politihop: data/sample/politihop
  vitaminc: data/sample/vitaminc
  watclaimcheck: data/sample/watclaimcheck
  wice: data/sample/wice
  word_vectors: data/sample/word_vectors
  xclaimcheck: data/sample/xclaimcheck

terms:
  # Leave out the corpora that are for research only, are non-commercial, or state no terms.
  commercial: false
  # Those of them that you have leave to use all the same, by their names under sources.
  permitted: []

# Pretrained models: owner/model@revision on the Hugging Face hub, or a folder.
models:
  encoder: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  claim_tower: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  sentence_tower: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  # The NLI model on whose readings a verdict rests. It is never tuned.
  reader: MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli@b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7
  # An LLM that rereads unsure claims, argues and proposes corrections. With a server, the name that it serves.
  second_reader: null
  nli: cross-encoder/nli-MiniLM2-L6-H768@b95119ce93d3e065de6214e38cd4a97b0f2f2c6d
  # With a server as the back end, the name under which it serves the model.
  llm: HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
  checker: HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
  detector: cross-encoder/nli-deberta-v3-xsmall@a150876415327c80daeff35ca6f68f5ed8cf5c24
  editor: google-t5/t5-small@df1b051c49625cf57a3d0d8d3863ed4d13564fe4
  # An NLI model that scores corrections, and has no part in making them.
  edit_judge: MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59cabb106aca4c287eed12e357e90eb
  # This and the rest serve the study alone. The judge is an NLI model that has no part in making arguments.
  judge: MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59cabb106aca4c287eed12e357e90eb
  study_encoder: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  study_detector: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  study_seq2seq: google/flan-t5-small@0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab
  study_gpt: openai-community/gpt2@607a30d783dfa663caf39e06633721c8d4cfcd7e
  study_roberta: FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b
  # A second LLM, for the table that compares it with the first.
  larger_llm: null

runtime:
  device: auto
  # `auto` tunes in bfloat16 or int16 where that is faster. Test splits are always computed as `check` does.
  precision: auto

# The back end of models.llm.
llm:
  # `transformers` runs in process. `vllm` calls a vLLM server, and `openai` any other with OpenAI's interface.
  backend: transformers
  # The server's address. Its key, if it needs one, goes in the variable CLAIMLINE_LLM_KEY.
  url: http://127.0.0.1:8000/v1
  # The most requests under way at once.
  concurrency: 8
  # Seconds that one request may take.
  timeout: 120
  # Further tries, with growing pauses, after a lost connection, a timeout, or HTTP 429 or 5xx.
  retries: 4

# The back end of models.second_reader. Its key goes in CLAIMLINE_SECOND_READER_KEY instead.
second_reader:
  # `transformers` runs in process. `vllm` calls a vLLM server, and `openai` any other with OpenAI's interface.
  backend: transformers
  # The server's address. Its key, if it needs one, goes in the variable CLAIMLINE_LLM_KEY.
  url: http://127.0.0.1:8000/v1
  # The most requests under way at once.
  concurrency: 8
  # Seconds that one request may take.
  timeout: 120
  # Further tries, with growing pauses, after a lost connection, a timeout, or HTTP 429 or 5xx.
  retries: 4

ingest:
  # Further spellings of the six ratings, such as `largely true: mostly-true`.
  ratings: {}

ingest_claims:
  # Documents kept for a claim, in the source's order, after fact-checkers' pages are taken out.
  documents: 10

ingest_new:
  # How to read files whose names match, as in `"desk-*.csv": {columns: {claim: Statement}, encoding: cp1252}`.
  files: {}
  # Bad rows of a file in data/incoming are set aside. Past this share of its rows, the run stops.
  bad_share: 0.2

assign_splits:
  # Keep the claims that XClaimCheck does not list, in their source's own split.
  keep_unlisted: true

group_topics:
  # The topics of each domain. Define your own from XClaimCheck's 26 topics and from your sources' tags.
  domains:
    Public Policy and Finance:
    - Economy
    - Taxes
    - State Budget
    - Federal Budget
    - Health Care
    - Environment
    Political Issues:
    - Candidate Biography
    - Elections
    - Jobs
    - Government Regulation
    Legal and Regulatory Affairs:
    - Legal Issues
    - LGBTQ
    - Criminal Justice
    - Homeland Security
    - Social Security
    Infrastructure and Services:
    - Technology
    - Transportation
    - Energy
    - Education
    - Sports
    Global Affairs and Security:
    - History
    - Terrorism
    - Military
    - Religion
    - Immigration
    - Foreign Policy

train_retriever:
  epochs: 8
  learning_rate: 0.0003
  batch_size: 64
  seed: 0
  # `towers` tunes models.claim_tower and models.sentence_tower. `projection` learns a layer on models.encoder.
  tunes: projection
  # Review articles to train on; null for all. A third as many validate.
  claims: null
  # Sentences taken from each review article, evenly spread.
  sentences: 6
  # Sets the threshold: the share of validation claims that another claim's review may seem to bear on.
  false_match_rate: 0.1

retrieve:
  # The most documents read for a claim: those with the most similar sentences.
  documents: 10
  # The most sentences kept from one document.
  sentences: 12

train_nli:
  epochs: 3
  learning_rate: 2e-05
  batch_size: 32
  seed: 0
  # The embeddings and this many lower layers are not tuned; null tunes every weight.
  frozen_layers: null
  dropout: true
  max_tokens: 256
  # Tune models.nli on this many pairs of sources.nli, and use the result in its place; 0 uses it as it is.
  pairs: 0
  # Pairs to validate on, and as many to test on; at most a tenth of the files each.
  held_out: 5000

argue:
  # `llm` writes MAGIC's arguments. `extractive` quotes each document's retrieved sentences, with their stance.
  arguer: llm
  # Documents argued for a claim, the most similar first; null for all.
  documents: null
  # How much of a document's most similar text an argument draws on.
  evidence_characters: 700
  # extractive: NLI gives the stance of this many of a claim's documents, the most similar first; null for all.
  stances: null
  # llm: the most times that an argument is rewritten, T in MAGIC's Algorithm 1.
  refinements: 10
  # llm: who gives feedback. MAGIC asks the LLM itself, which a small one does poorly.
  judge: nli
  # llm: the probability of entailment from which the NLI judge finds an argument aligned.
  aligned_from: 0.95
  # llm: one sentence that is begun for the model, which a small one needs, or up to 50 words of its own.
  form: sentence
  temperature: 0.3
  max_tokens: 36

train_checker:
  epochs: 3
  learning_rate: 1e-05
  batch_size: 24
  seed: 0
  # `encoder` and `seq2seq` are MAGIC's, and tune models.checker as set above. `pooled` is linear, and tunes none.
  kind: pooled
  # pooled: the ridge penalties among which validation chooses.
  penalties:
  - 10
  - 20
  - 40
  - 80
  # pooled: read the claim through this many layers of models.checker, a causal language model; 0 for none.
  wording_layers: 0
  # encoder: MAGIC's majority vote over a claim's arguments, or weights that are learned on validation.
  combine: vote
  # encoder: the most tokens read of an argument and its claim.
  max_tokens: 256
  # encoder, seq2seq: weigh every rating alike in the loss.
  balanced: true
  # seq2seq: tune a LoRA adapter of this rank; null tunes every weight.
  lora_rank: null

shorten:
  # `paper` keeps the two sentences that NLI is surest of. `context` keeps what bears most on the claim.
  rule: context
  # context: the most words that the detector reads. Shorter evidence stays whole.
  words: 130
  # context: NLI looks for the surest support and refutation among this many of the most similar sentences.
  candidates: 8

train_detector:
  epochs: 1
  learning_rate: 0.0001
  batch_size: 16
  seed: 0
  # The embeddings and this many lower layers are not tuned; null tunes every weight.
  frozen_layers: 3
  # One epoch cannot overfit, and on a CPU dropout takes a quarter of the time.
  dropout: false
  max_tokens: 256
  # `blended` tunes models.detector, and blends it with a linear model of the words.
  kind: blended
  # After tuning, the weights move this share of the way back, which restores some of what the NLI model knew.
  pull_back: 0.15
  # Claims that the network is tuned on; null for all.
  claims: null
  # The network takes incoming claims this many at a time, and is then tuned anew. The rest learns each at once.
  retune_after: 1
  # Bundled, model-written lessons in plain evidence that it is tuned on too; null for all.
  lessons: 40
  # Sets a threshold: the share of validation claims whose own evidence may seem not to bear on them.
  unverified_share: 0.07

passages:
  # The most words that the reader takes in at once from several documents.
  words: 170
  # The same where only one document bears on the claim. It reads as one text, so more of it helps.
  words_of_one: 280
  # The most passages that it also reads one by one, each from another document where there are several.
  alone: 3

read_evidence:
  # Training claims read for each label of each corpus; null for all. Incoming claims are all read.
  claims: 5
  # Bundled, model-written lessons that are read too. About 230 are kept from the detector for this.
  lessons: 60

train_judge:
  # Sets a threshold: the accuracy, on claims left out of training, of verdicts that do not get `needs_review`.
  sure_accuracy: 0.88
  # Unsure training claims on which it learns how far to trust models.second_reader, if one is named.
  second_readings: 150

give_verdicts:
  # Test claims of each corpus that get a verdict; null for all. Most probes take a third as many.
  claims: 45

train_tagger:
  epochs: 3
  learning_rate: 0.004
  batch_size: 32
  seed: 0
  # `builtin` trains a small tagger on sources.ewt_propbank. `allennlp` takes the two archives below instead.
  backend: builtin
  # allennlp: a file or an address. DVC tracks it by its name, so give new weights a new one.
  roles_archive: https://storage.googleapis.com/allennlp-public-models/structured-prediction-srl-bert.2020.12.15.tar.gz
  constituents_archive: https://storage.googleapis.com/allennlp-public-models/elmo-constituency-parser-2020.02.10.tar.gz
  # allennlp: seconds that its worker may take to start, or to answer for one batch.
  timeout: 600

tag_roles:
  # Training pairs taken from each file; null for all. A tenth as many validate, and as many again test.
  pairs: null

gather_corrections:
  # People's corrections that the editor learns from, of each corpus that has them; null for all.
  for_editor: 700
  # Others that the ranker learns from: this many of each corpus, and as many bundled lessons.
  for_ranker: 40
  # The editor takes your own corrections this many at a time, and is then tuned anew.
  retune_after: 1

train_editor:
  epochs: 1
  learning_rate: 0.0007
  batch_size: 16
  seed: 0
  dropout: false
  # Bundled, model-written corrections that it learns from too; null for all. The `learned` masker needs some.
  lessons: 200

edit:
  # Claims of each corpus that a run corrects and scores; null for all.
  claims: null
  # `learned`: T5 finds what to change or add. `paper`: constituents that the evidence contradicts are masked.
  masker: learned
  # The editor's candidates for a claim.
  beams: 6
  # `supported` offers only what is judged true when checked again. `paper` always offers one of the editor's.
  filter: supported
  # supported: the most candidates that are checked again, in the ranker's order. Long evidence allows fewer.
  tries: 3

judge_edits:
  # Claims of each corpus on which the unedited claim and the copied evidence are judged; null for all.
  controls: null

train_spotter:
  # How many training sentences it learns from. null takes all.
  sentences: null

evaluate:
  # Bootstrap resamples behind each 95% interval.
  resamples: 1000
  seed: 0

hold_out:
  # Rated validation claims on which versions' verdicts are compared; null for all.
  claims: null
  # Validation claims of each corpus of real evidence, shared evenly among its labels; null for all.
  evidence: 100
  # Validation claims on which the checkers are compared, which takes no reading; null for all.
  ratings: null
  # Half-true and false validation claims that each version corrects.
  corrections: 16
  # Bundled claims with a reference correction that each version corrects; null for all.
  references: 32
  # Bundled claims that are each tried with evidence that confirms, qualifies and refutes; null for all 80.
  probes: null

promotion:
  # How far a new version may fall below the champion on any measure, each of which runs from 0 to 1.
  margin: 0.02
  # The same for the probability given to the right verdict, which moves with each calibration.
  confidence_margin: 0.05
  # The margin widens to this many standard errors of the paired difference, where that is more; 0 for never.
  chance: 2.5
  # A new file is quarantined if its ratings agree with the champion's verdicts no better than chance, and clearly
  # less than this share of how well the behaviour tests do; 0 for never.
  least_agreement: 0.5
  # The version whose validation claims are the frozen set; null for the first champion.
  frozen_from: null

# This section and the rest are for `claimline run study`.
study:
  # Training claims taken from each domain; null for all. Every system gets the same ones.
  train: null
  validation: null
  test: null
  # Documents read for a claim: the first that bear on it; null for all.
  documents: null

study_judges:
  # Test claims' arguments on which the NLI judge and the LLM's own are compared; null for all.
  arguments: null

study_encoder:
  epochs: 3
  learning_rate: 0.0001
  batch_size: 8
  seed: 0
  max_tokens: 128
  # Weigh every rating alike in the loss.
  balanced: true

study_seq2seq:
  epochs: 3
  learning_rate: 0.001
  batch_size: 8
  seed: 0
  # Weigh every rating alike in the loss.
  balanced: true
  # Tune a LoRA adapter of this rank; null tunes every weight.
  lora_rank: 8

study_shorten:
  # PolitiHop rulings on which the rules of shortening are scored; null for all.
  rulings: null

study_detectors:
  epochs: 1
  learning_rate: 0.0001
  batch_size: 16
  seed: 0
  # The embeddings and this many lower layers are not tuned; null tunes every weight.
  frozen_layers: 0
  # One epoch cannot overfit, and on a CPU dropout takes a quarter of the time.
  dropout: false
  max_tokens: 256
  # Claims that every system learns from; null for all.
  claims: null

study_editors:
  # Claims of each corpus that every editor corrects; null for all.
  claims: null
  # Also correct LIAR-PLUS's training and validation claims, as the paper's Table 4 does.
  whole_corpus: false

# The back end of models.larger_llm. Its key goes in CLAIMLINE_LARGER_LLM_KEY instead.
larger_llm:
  # `transformers` runs in process. `vllm` calls a vLLM server, and `openai` any other with OpenAI's interface.
  backend: transformers
  # The server's address. Its key, if it needs one, goes in the variable CLAIMLINE_LLM_KEY.
  url: http://127.0.0.1:8000/v1
  # The most requests under way at once.
  concurrency: 8
  # Seconds that one request may take.
  timeout: 120
  # Further tries, with growing pauses, after a lost connection, a timeout, or HTTP 429 or 5xx.
  retries: 4
