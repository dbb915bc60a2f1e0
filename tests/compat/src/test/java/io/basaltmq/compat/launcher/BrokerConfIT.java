package io.basaltmq.compat.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Rig;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@OursOnly("It runs our scripts, and stock drops what it cannot read without a word.")
class BrokerConfIT {
  @RegisterExtension final Rig rig = new Rig();

  private final Account user = new Account(rig);

  @Test
  void aFileLoadsAsPeopleSaveIt() throws IOException {
    String conf =
        user.brokerConf(
            String.join(
                "\r\n",
                "\uFEFFbrokerName = saved-on-windows",
                "# a comment",
                "fileReservedTime=48   ",
                "flushDiskType=sync_flush # safer",
                "autoCreateTopicEnable=FALSE",
                ""));

    String output = user.succeed("mqbroker", "-c", conf, "-p");

    assertThat(output.lines())
        .contains(
            "brokerName=saved-on-windows",
            "fileReservedTime=48",
            "flushDiskType=SYNC_FLUSH",
            "autoCreateTopicEnable=false");
    assertThat(output).doesNotContain("Warning:");
  }

  @Test
  void anUnreadableValueStopsTheStartAndNamesItsFileAndLine() throws IOException {
    String conf = user.brokerConf("brokerName=a\n\nfileReservedTime=three days\n");

    assertThat(refusal(conf)).contains(conf + ":3", "fileReservedTime", "expected", "three days");
    assertThat(user.home().resolve("store")).doesNotExist();
  }

  @Test
  void askingForWhatWeLackIsAnError() throws IOException {
    String conf = user.brokerConf("enableDLegerCommitLog=true\n");

    assertThat(refusal(conf)).contains(conf + ":1", "enableDLegerCommitLog", "not supported");
  }

  @Test
  void anUnknownKeyGetsASuggestionAndMeaninglessOnesAreListedOnce() throws IOException {
    String conf =
        user.brokerConf(
            """
            flushDiskTyp=SYNC_FLUSH
            sendMessageThreadPoolNums=16
            pullMessageThreadPoolNums=32
            """);

    List<String> lines = user.succeed("mqbroker", "-c", conf, "-m").lines().toList();

    assertThat(lines)
        .filteredOn(line -> line.contains("unknown key"))
        .singleElement()
        .asString()
        .contains(conf + ":1", "did you mean flushDiskType?");
    assertThat(lines)
        .filteredOn(line -> line.contains("ThreadPoolNums"))
        .singleElement()
        .asString()
        .contains("ignored", "sendMessageThreadPoolNums", "pullMessageThreadPoolNums");
  }

  private String refusal(String conf) {
    return user.fail("mqbroker", "-c", conf, "-n", rig.sideNameServer().address());
  }
}
