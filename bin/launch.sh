# shellcheck shell=sh
# Shared by the launchers, which set $home to the directory above bin/.
: "${home:?is set by the script that reads this one}"

fail() {
  printf '%s\n' "$1" >&2
  exit 1
}

# A release archive has lib/. In a checkout, Maven fills cli/target/lib.
if [ -f "$home/cli/pom.xml" ]; then
  lib=$home/cli/target/lib
else
  lib=$home/lib
fi

# Prints the path of the jar that a build writes last, or nothing.
cli_jar() {
  for jar in "$lib"/basaltmq-cli-*.jar; do
    if [ -f "$jar" ]; then
      printf '%s\n' "$jar"
      return
    fi
  done
}

# Sets $java and $java_version.
find_java() {
  java=${JAVA_HOME:+$JAVA_HOME/bin/}java
  command -v "$java" >/dev/null ||
    fail "Cannot find $java. Install Java 17 or later, and put it on the PATH or in JAVA_HOME."
  about=$("$java" -version 2>&1) || fail "$java does not start: $about"
  java_version=$(printf '%s\n' "$about" | sed -n 's/^[a-z]* version "\([0-9]*\).*/\1/p')
  [ "${java_version:-0}" -ge 17 ] ||
    fail "BasaltMQ needs Java 17 or later. Set JAVA_HOME, since $java is: $about"
}

# launch JVM_FLAGS PROGRAM [ARGUMENT...] replaces this shell with the JVM.
launch() {
  flags=$1
  shift
  [ -n "$(cli_jar)" ] || fail "BasaltMQ is not built. In $home, run: mvn -DskipTests package"
  find_java

  # RocksDB and epoll are native, and a mapped segment is released through sun.misc.Unsafe.
  flags="$flags --enable-native-access=ALL-UNNAMED"
  if [ "$java_version" -ge 23 ]; then
    flags="$flags --sun-misc-unsafe-memory-access=allow"
  fi

  # The user's flags come last and so win. Ours name no collector and no -Xmx, so they never clash.
  set -f
  # shellcheck disable=SC2086 # Each of these holds several flags.
  exec "$java" -XX:+ExitOnOutOfMemoryError -XX:-OmitStackTraceInFastThrow $flags \
    "-Dbasaltmq.home=$home" ${JAVA_OPT:-} ${JAVA_OPT_EXT:-} \
    -cp "$lib/*" io.basaltmq.cli.Main "$@"
}

# A quarter of the memory, up to 4 GB. The rest serves the broker better as page cache.
launch_broker() {
  launch '-XX:MaxRAMPercentage=25 -XX:ErgoHeapSizeLimit=4g' "$@"
}

launch_name_server() {
  launch '-XX:MaxRAMPercentage=12.5 -XX:ErgoHeapSizeLimit=2g' "$@"
}

launch_tool() {
  launch '-XX:TieredStopAtLevel=1' "$@"
}
