# From the repository's root: docker build --file docker/Dockerfile --tag claimline .
FROM python:3.11-slim-bookworm AS build
# For a GPU, name a CUDA build, such as cu130.
ARG TORCH=cpu
RUN pip install --no-cache-dir uv==0.13.15
WORKDIR /source
COPY . .
RUN uv venv /opt/claimline \
    && uv pip install --python /opt/claimline --no-cache --compile-bytecode --torch-backend "$TORCH" \
        --constraints requirements.lock ".[dask,live,openlineage,postgres,s3]"

FROM python:3.11-slim-bookworm
RUN useradd --create-home --uid 1000 claimline \
    && install -d --owner claimline --group claimline /workspace /artifacts /home/claimline/.cache
COPY --from=build /opt/claimline /opt/claimline
COPY --chmod=755 docker/worker.sh /usr/local/bin/claimline-worker
ENV PATH=/opt/claimline/bin:$PATH \
    DO_NOT_TRACK=1 \
    MLFLOW_DISABLE_TELEMETRY=true \
    MLFLOW_MODEL_CATALOG_URI="" \
    PREFECT_SERVER_ANALYTICS_ENABLED=false
USER 1000:1000
WORKDIR /workspace
CMD ["claimline", "--help"]
