package io.basaltmq.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Shows that the simulation can fail: each bug is compiled into the real code, and must be caught.
 */
class PlantedBugTest {
  private static final long SEEDS_MAX = 300;

  enum Bug {
    ACKNOWLEDGE_BEFORE_SYNC(
        "store-file/src/main/java/io/basaltmq/store/file/write/LogWriter.java",
        "(now.syncEachAppend() && !batch.isWaitWaived()) || batch.isSyncRequired()",
        "batch.isSyncRequired()",
        "what was acknowledged is lost"),
    CHECKPOINT_AHEAD_OF_THE_LOG(
        "store-file/src/main/java/io/basaltmq/store/file/view/Applier.java",
        "log.stable()",
        "log.end()",
        "a checkpoint is ahead of the log"),
    SETTLE_AS_A_SECOND_RECORD(
        "timer/src/main/java/io/basaltmq/timer/TimerCopies.java",
        "proposer.addCopy(envelope, record, properties, tagHash, queue, queue.topic(), outcome);",
        """
        envelope.link = 0;
        proposer.addCopy(envelope, record, properties, tagHash, queue, queue.topic(), outcome);
        proposer.addMarker(
            TimerRecords.marker(
                io.basaltmq.store.file.view.Marker.Kind.TIMERS_DROPPED,
                timer.topic(),
                java.util.List.of(timer)),
            problem -> {});
        """,
        "takes effect twice|the timers are|is dropped, though its topic exists"),
    TRUST_THE_PAGE_CACHE_AFTER_A_FAILED_SYNC(
        "store-file/src/main/java/io/basaltmq/store/file/log/Segment.java",
        "write(mapping.slice(positionOf(from), (int) (to - from)), from);",
        "",
        "what was acknowledged is lost|is damaged");

    private final String file;
    private final String right;
    private final String wrong;
    private final String symptom;

    Bug(String file, String right, String wrong, String symptom) {
      this.file = file;
      this.right = right;
      this.wrong = wrong;
      this.symptom = symptom;
    }
  }

  @ParameterizedTest
  @EnumSource(Bug.class)
  void theSimulationCatches(Bug bug, @TempDir Path classes) throws Exception {
    compile(bug, classes);
    try (URLClassLoader loader = loaderPreferring(classes)) {
      var run = loader.loadClass(Seeds.class.getName()).getDeclaredMethod("runOnFiles", long.class);
      run.setAccessible(true);
      Throwable caught = catchThrowable(() -> run.invoke(null, SEEDS_MAX));
      assertThat(caught)
          .cause()
          .hasMessageStartingWith("Seed ")
          .hasMessageFindingMatch(bug.symptom);
      System.out.println(bug + ": " + caught.getCause().getMessage());
    }
  }

  private static void compile(Bug bug, Path classes) throws IOException {
    Path original = Path.of("../..", bug.file);
    String source = Files.readString(original);
    assertThat(source).as("the place for the bug").contains(bug.right);
    Path planted =
        Files.writeString(
            classes.resolve(original.getFileName()), source.replace(bug.right, bug.wrong));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-nowarn",
                    "-d",
                    classes.toString(),
                    planted.toString()))
        .isZero();
  }

  private static URLClassLoader loaderPreferring(Path classes) throws IOException {
    List<URL> path = new ArrayList<>(List.of(classes.toUri().toURL()));
    for (String entry :
        Splitter.on(File.pathSeparator).split(System.getProperty("java.class.path"))) {
      path.add(Path.of(entry).toUri().toURL());
    }
    return new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }
}
