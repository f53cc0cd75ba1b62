# The pipeline's image with AllenNLP's own environment. Its worker is a child process of a stage, not a server.
# After docker/Dockerfile, built with --tag claimline:
# docker build --file docker/allennlp.Dockerfile --tag claimline-allennlp .
ARG PIPELINE=claimline:latest
FROM mambaorg/micromamba:2.3.2 AS micromamba

FROM ${PIPELINE}
COPY --from=micromamba /bin/micromamba /usr/local/bin/micromamba
USER 0:0
# Outside the home folder, where a volume would hide it. AllenNLP's jsonnet may have to be compiled.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends g++ make \
    && XDG_CACHE_HOME=/opt/environments PIP_NO_CACHE_DIR=1 claimline allennlp \
    && micromamba clean --all --yes \
    && apt-get purge --yes --auto-remove g++ make \
    && rm -rf /var/lib/apt/lists/*
ENV CLAIMLINE_ALLENNLP_PYTHON=/opt/environments/claimline/allennlp-2.10.1/bin/python
USER 1000:1000
