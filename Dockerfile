# poly --serve. docs/hosting.md says how to run it.
ARG GO_IMAGE=golang:1.26-alpine
# The docker sandbox needs the docker client. This image also has CA certificates and git.
ARG BASE_IMAGE=docker:28-cli

FROM $GO_IMAGE AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /poly ./cmd/poly

FROM $BASE_IMAGE
COPY --from=build /poly /usr/local/bin/poly
# Open to any uid, so that --user can match the project's owner.
RUN mkdir -p /project /home/poly /etc/poly && chmod 1777 /project /home/poly
USER 1000:1000
ENV HOME=/home/poly XDG_CONFIG_HOME=/etc/poly
WORKDIR /project
EXPOSE 8787
HEALTHCHECK --interval=30s --timeout=45s --start-period=2m CMD ["wget", "-q", "-Y", "off", "-O", "/dev/null", "http://127.0.0.1:8787/ready"]
ENTRYPOINT ["/usr/local/bin/poly"]
CMD ["--serve", "--host", "0.0.0.0", "--sandbox", "docker"]
