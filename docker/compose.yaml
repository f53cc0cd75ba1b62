# POSTGRES_PASSWORD=… docker compose --file docker/compose.yaml up --detach
name: claimline

x-pipeline: &pipeline
  # No `image`: Compose builds services at once, and two that share a tag collide. They share the cached layers.
  pull_policy: build
  build: {context: .., dockerfile: docker/Dockerfile}
  init: true
  restart: unless-stopped

x-patience: &patience {interval: 15s, timeout: 10s, retries: 5, start_period: 2m}

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: claimline
      POSTGRES_PASSWORD: &password ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
      POSTGRES_DB: mlflow
    configs:
      - {source: databases, target: /docker-entrypoint-initdb.d/databases.sql}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      <<: *patience
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, claimline, --dbname, prefect]

  mlflow:
    <<: *pipeline
    command: [mlflow, server, --host, 0.0.0.0, --port, "5000", --workers, "2", --artifacts-destination, /artifacts]
    environment:
      MLFLOW_BACKEND_STORE_URI: postgresql+psycopg2://claimline@postgres:5432/mlflow
      MLFLOW_SERVER_ALLOWED_HOSTS: mlflow:5000,127.0.0.1:*,localhost:*
      MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false"
      PGPASSWORD: *password
    ports: ["127.0.0.1:5000:5000"]
    volumes: [artifacts:/artifacts]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:5000/health').raise_for_status()"]

  prefect:
    <<: *pipeline
    command: [prefect, server, start, --host, 0.0.0.0, --port, "4200"]
    environment:
      PREFECT_SERVER_DATABASE_CONNECTION_URL: postgresql+asyncpg://claimline@postgres:5432/prefect
      PREFECT_SERVER_CORS_ALLOWED_ORIGINS: http://127.0.0.1:4200
      PREFECT_SERVER_UI_API_URL: http://127.0.0.1:4200/api
      PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT: "false"
      PREFECT_SERVER_UI_STATIC_DIRECTORY: /home/claimline/pages
      PGPASSWORD: *password
    ports: ["127.0.0.1:4200:4200"]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:4200/api/ready').raise_for_status()"]

  worker:
    <<: *pipeline
    command: [claimline-worker]
    # A run's leftovers are known by the machine's name, so it must outlast the container.
    hostname: worker
    environment:
      CLAIMLINE_PROFILE: ${CLAIMLINE_PROFILE:-cpu}
      CLAIMLINE_CRON: ${CLAIMLINE_CRON:-0 3 * * 1}
      CLAIMLINE_TIMEZONE: ${CLAIMLINE_TIMEZONE:-UTC}
      CLAIMLINE_WEBHOOK: ${CLAIMLINE_WEBHOOK:-}
      # The server's own folder, where the worker links unchanged weights. Both run as the image's one user.
      CLAIMLINE_ARTIFACTS_DESTINATION: /artifacts
      MLFLOW_TRACKING_URI: http://mlflow:5000
      PREFECT_API_URL: http://prefect:4200/api
    volumes: [workspace:/workspace, artifacts:/artifacts, downloads:/home/claimline/.cache]
    depends_on:
      mlflow: {condition: service_healthy}
      prefect: {condition: service_healthy}
    healthcheck:
      <<: *patience
      # The first start downloads the corpora.
      start_period: 30m
      # Prefect calls a deployment ready while its worker polls.
      test:
        - CMD
        - python
        - -c
        - >-
          import httpx;
          assert any(own['status'] == 'READY' for own in httpx.post('http://prefect:4200/api/deployments/filter').json())

  vllm:
    profiles: [gpu]
    image: vllm/vllm-openai:v0.32.0
    restart: unless-stopped
    command:
      - --model=lmsys/vicuna-7b-v1.5
      - --gpu-memory-utilization=0.9
      - --chat-template=/etc/vicuna.jinja
    environment:
      VLLM_NO_USAGE_STATS: "1"
      DO_NOT_TRACK: "1"
    configs:
      - {source: vicuna, target: /etc/vicuna.jinja}
    shm_size: 2gb
    ports: ["127.0.0.1:8000:8000"]
    volumes: [llm:/root/.cache/huggingface]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]
    healthcheck:
      <<: *patience
      start_period: 30m
      test: [CMD, python3, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]

configs:
  databases:
    content: create database prefect;
  vicuna:
    content: >-
      {{ bos_token }}{% for turn in messages %}{% if turn.role == 'user' %}USER: {{ turn.content }}
      {% else %}ASSISTANT: {{ turn.content }}{% endif %}{% endfor %}{% if add_generation_prompt %}ASSISTANT:{% endif %}

volumes: {postgres: {}, artifacts: {}, workspace: {}, downloads: {}, llm: {}}
