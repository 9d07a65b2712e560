# A server, two further workers and PostgreSQL. Put the NIGHTLYBOT_* settings and POSTGRES_PASSWORD
# (letters and digits, since it goes into a URL) in a .env file beside this one.
x-bot: &bot
  build: .
  restart: unless-stopped
  env_file: .env
  environment:
    NIGHTLYBOT_DATABASE_URL: postgresql://nightlybot:${POSTGRES_PASSWORD:?set it in .env}@database/nightlybot
  volumes:
    - ./rules:/rules:ro
  stop_grace_period: 30s
  depends_on:
    database: {condition: service_healthy}

services:
  server:
    <<: *bot
    ports: ["127.0.0.1:8080:8080"]

  worker:
    <<: *bot
    command: [worker, --rules, /rules]
    healthcheck: {disable: true}
    deploy: {replicas: 2}

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: nightlybot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD, pg_isready, --username, nightlybot]
      interval: 5s
    volumes:
      - database:/var/lib/postgresql/data

volumes:
  database:
