FROM python:3.13-slim AS build
WORKDIR /src
COPY . .
# pip also bundles the web client, with a Node that it fetches for this stage alone.
RUN python -m venv --without-pip /opt/skippy \
    && pip --python /opt/skippy/bin/python install --no-cache-dir --constraint requirements.lock .

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home skippy \
    && install --directory --mode 700 --owner skippy /data /archive
COPY --from=build /opt/skippy /opt/skippy
# Without SKIPPY_REDIS, matches go to /data/skippy-race/skippy.db.
ENV PATH=/opt/skippy/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    RUNNING_IN_CONTAINER=1 \
    SKIPPY_HOST=0.0.0.0 \
    SKIPPY_PORT=8420 \
    XDG_DATA_HOME=/data
VOLUME /data
USER 10001
EXPOSE 8420
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s \
    CMD python -c "from urllib.request import urlopen; urlopen('http://127.0.0.1:$SKIPPY_PORT/healthz')"
ENTRYPOINT ["skippy"]
CMD ["serve"]
