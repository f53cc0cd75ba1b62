# The version of the workspace's layout. Leave it as it is.
format: 1
# Labels the registered models, and gives the value of any parameter that is left out.
profile: sample

# The folder of each corpus.
sources:
  liar_plus: data/sample/liar_plus
  multifc: data/sample/multifc
  watclaimcheck: data/sample/watclaimcheck
  xclaimcheck: data/sample/xclaimcheck
  paraphrases: data/sample/paraphrases

# Pretrained models: owner/model@revision on the Hugging Face hub, or a folder.
models:
  encoder: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  nli: cross-encoder/nli-MiniLM2-L6-H768@b95119ce93d3e065de6214e38cd4a97b0f2f2c6d
  llm: HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
  detector: cross-encoder/nli-MiniLM2-L6-H768@b95119ce93d3e065de6214e38cd4a97b0f2f2c6d
  editor: google-t5/t5-small@df1b051c49625cf57a3d0d8d3863ed4d13564fe4

runtime:
  device: auto
  # `auto` trains in bfloat16 where the processor has it. Test splits and `check` always use float32.
  precision: auto

ingest:
  # Further spellings of the six ratings, such as `largely true: mostly-true`.
  ratings: {}

ingest_claims:
  # Documents kept for a claim, in the source's order, after fact-checkers' pages are taken out.
  documents: 10

group_topics:
  # The topics of each domain.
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
  # Review articles to train on; null for all. A third as many validate.
  claims: null
  # Sentences taken from each review article, evenly spread.
  sentences: 6
  epochs: 8
  learning_rate: 0.0003
  # Sets the threshold: the share of validation claims that another claim's review may seem to bear on.
  false_match_rate: 0.1
  seed: 0

retrieve:
  # The most documents read for a claim: those with the most similar sentences.
  documents: 10
  # The most sentences kept from one document.
  sentences: 12

argue:
  # Claims that the LLM argues during a run; null for all. `check` argues every claim.
  claims: null
  # The most times that an argument is rewritten: T in MAGIC's Algorithm 1.
  refinements: 1
  # Who gives feedback. MAGIC asks the LLM, but a small one approves of nearly everything.
  judge: nli
  temperature: 0.7
  max_tokens: 40
  # How much of a document's most similar text the LLM reads.
  evidence_characters: 700

train_checker:
  # `arguments` needs the LLM to argue every claim; `passages` reads each document's retrieved sentences.
  reads: arguments
  # Values of the logistic regression's C, among which validation chooses.
  inverse_penalties:
  - 0.03
  - 0.3
  - 3.0

shorten:
  # The most sentences that the detector reads: the two that NLI picks, then the most similar.
  sentences: 5
  # NLI picks among this many of the most similar sentences.
  candidates: 8

train_detector:
  epochs: 2
  learning_rate: 3e-05
  batch_size: 16
  seed: 0
  # Claims to train on; null for all.
  claims: null
  # Lower layers that are not tuned. The embeddings never are.
  frozen_layers: 2
  max_tokens: 192

tag_roles:
  # Training pairs taken from each file; null for all. A tenth as many validate.
  pairs: null

train_editor:
  epochs: 1
  learning_rate: 0.0003
  batch_size: 16
  seed: 0

edit:
  # Half-true and false test claims that a run corrects and scores; null for all.
  claims: null
  # Parts of a claim that are masked, one at a time.
  masks: 4
  # Candidates for each masked part.
  beams: 5

evaluate:
  # Bootstrap resamples behind each 95% interval.
  resamples: 1000
  seed: 0

bundle:
  # `needs_review` is set when the likeliest verdict's probability is under this.
  review_below: 0.6
