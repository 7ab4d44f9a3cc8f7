package dev.barge.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.barge.shim.Owner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.security.SecurityUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreparationTest {
  @Test
  void evenRootRefusesAnotherUsersCache(@TempDir Path scratch) throws IOException {
    assumeTrue(Files.getAttribute(scratch, "unix:uid").equals(0), "Only root can give files away");
    Owner user = Owner.ofThisProcess();
    Path cache = scratch.resolve("cache");
    Path link = Files.createSymbolicLink(scratch.resolve("link"), cache);
    WorkerArchive.makePrivate(cache, user);
    WorkerArchive.makePrivate(link, user);

    Files.setAttribute(cache, "unix:uid", 12345);

    for (Path path : List.of(cache, link)) {
      assertThatThrownBy(() -> WorkerArchive.makePrivate(path, user))
          .hasMessageContaining("belongs to another user");
    }
  }

  @Test
  void aPrincipalGetsItsHostAsInHadoop() throws IOException {
    for (String principal : List.of("svc/_HOST@R", "svc/other@R", "_HOST@R")) {
      assertThat(ApplicationSpecs.onThisHost(principal))
          .isEqualTo(SecurityUtil.getServerPrincipal(principal, ""));
    }
  }
}
