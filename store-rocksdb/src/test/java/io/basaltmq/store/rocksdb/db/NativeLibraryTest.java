package io.basaltmq.store.rocksdb.db;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NativeLibraryTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "/lib64/libstdc++.so.6: version `GLIBCXX_3.4.21' not found | needs GLIBCXX_3.4.21, and this system's libstdc++ is older",
        "/lib64/libc.so.6: version `GLIBC_2.28' not found | needs GLIBC_2.28, and this system's glibc is older",
        "libstdc++.so.6: cannot open shared object file: No such file or directory | needs libstdc++.so.6, which this system lacks",
        "Error loading shared library libstdc++.so.6: No such file or directory | needs libstdc++.so.6, which this system lacks",
        "librocksdbjni-freebsd64.so was not found inside JAR. | is not included for",
        "failed to map segment from shared object | not mounted noexec",
        "something new | does not load"
      })
  void theCauseIsTheLoaders(String problem, String cause) {
    String message =
        NativeLibrary.explain("/s/librocksdbjni-linux64.so: " + problem, Path.of("/s"));

    assertThat(message).contains(cause, problem);
    assertThat(message.contains("noexec")).isEqualTo(cause.contains("noexec"));
  }
}
