FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y libhwy-dev ninja-build nlohmann-json3-dev
COPY . $SRC/friends4
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/friends4
