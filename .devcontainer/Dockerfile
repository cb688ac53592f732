# This image, CuPy and NVRTC all come for arm64 as well, so Apple silicon needs no emulation.
FROM python:3.12-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends g++ binutils make git npm \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --shell /bin/bash student

ENV PATH=/home/student/.local/bin:$PATH
