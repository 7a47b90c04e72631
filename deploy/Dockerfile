# From the project's root: docker build -f deploy/Dockerfile -t toughness .
FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
# The wheel carries these into the image, under /opt/venv. Only NOTICE has to exist.
COPY NOTICE [Ll][Ii][Cc][Ee][Nn]* COPYING* [Oo][Gg][Ll]* [Oo]pen*[Ll]icen* ./
COPY bot bot
COPY grammar grammar
RUN python -m venv /opt/venv && /opt/venv/bin/pip install --no-cache-dir --constraint constraints.txt ".[postgres]"

FROM python:3.11-slim
COPY --from=build /opt/venv /opt/venv
RUN useradd --uid 10001 --no-create-home toughness && install -d -o toughness /data
ENV PATH=/opt/venv/bin:$PATH DATABASE_URL=/data/toughness.db HEALTH_PORT=9310
USER 10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=30s --timeout=10s --start-period=120s CMD ["toughness", "health"]
ENTRYPOINT ["toughness"]
CMD ["serve"]
