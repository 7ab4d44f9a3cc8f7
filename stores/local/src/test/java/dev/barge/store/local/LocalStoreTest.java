package dev.barge.store.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.store.Attributes;
import dev.barge.store.CoarseClock;
import dev.barge.store.Entry;
import dev.barge.store.FileIds;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Precondition;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What follows from hard links, and from inodes that are given out again. */
class LocalStoreTest {
  @TempDir private Path directory;
  private final LocalStore store = new LocalStore(Path.of("/"));

  @Test
  void ofTwoWritersOfANewNameExactlyOneSucceeds() throws Exception {
    CyclicBarrier together = new CyclicBarrier(2);
    ExecutorService threads = Executors.newFixedThreadPool(2);
    try {
      for (int round = 0; round < 200; round++) {
        String name = "f" + round;
        List<Callable<String>> writers = new ArrayList<>();
        for (String text : List.of("one", "two")) {
          writers.add(
              () -> {
                together.await();
                try {
                  write(name, text, Precondition.ABSENT);
                  return text;
                } catch (StoreException e) {
                  assertThat(e.kind()).isEqualTo(StoreException.Kind.PRECONDITION_FAILED);
                  return "";
                }
              });
        }
        List<Future<String>> written = threads.invokeAll(writers);
        assertThat(directory.resolve(name)).hasContent(written.get(0).get() + written.get(1).get());
      }
    } finally {
      threads.shutdown();
    }
    assertThat(directory.toFile().list()).hasSize(200);
  }

  @Test
  void anUploadThatWasKilledBetweenLinkAndUnlinkIsNotTakenUp() throws IOException {
    NewFile file = newFile("f", 4, Precondition.ABSENT);
    Upload upload = store.begin(file);
    Part part = upload.write(0, Payload.of("ours".getBytes(UTF_8)));
    Files.createLink(directory.resolve("f"), LocalFiles.file(upload.token()));

    assertThat(store.resume(file, upload.token(), Map.of(0, part))).isNull();

    assertThat(directory.toFile().list()).containsExactly("f");
    assertThat(directory.resolve("f")).hasContent("ours");
  }

  @Test
  void replacingOneNameOfAFileIsNoChangeToItsOthersButAnEditIs() throws Exception {
    Path file = Files.writeString(directory.resolve("a"), "old");
    Files.createLink(directory.resolve("b"), file);
    Files.createLink(directory.resolve("c"), file);
    Entry a = stat("a");
    Entry b = stat("b");
    Entry c = stat("c");
    Thread.sleep(store.as(CoarseClock.class).settleMillis(a));

    write("a", "new", Precondition.asListed(a));
    write("b", "new", Precondition.asListed(b));
    Files.writeString(directory.resolve("c"), "OLD");

    assertThatThrownBy(() -> write("c", "new", Precondition.asListed(c)))
        .hasMessageContaining("is not replaced");
    assertThat(directory.resolve("b")).hasContent("new");
    assertThat(directory.resolve("c")).hasContent("OLD");
  }

  @Test
  void aNewFileWithTheInodeOfADeletedOneIsAnother() throws Exception {
    Path file = Files.writeString(directory.resolve("f"), "monday");
    Entry monday = stat("f");
    Thread.sleep(store.as(CoarseClock.class).settleMillis(monday));
    Files.delete(file);
    Files.writeString(file, "tuesday");
    Entry tuesday = stat("f");

    // Not every file system gives the inode out again.
    String reused = monday.version().replaceFirst("\\d+", LocalFiles.inode(tuesday.version()));
    assertThat(store.as(FileIds.class).isSameFile(reused, tuesday)).isFalse();
  }

  private Entry stat(String name) throws StoreException {
    return store.stat(store.resolve(directory + "/" + name));
  }

  private NewFile newFile(String name, long size, Precondition precondition) throws StoreException {
    String path = store.resolve(directory + "/" + name);
    return new NewFile(path, size, Attributes.of(null), "0123456789abcdef", false, precondition);
  }

  private void write(String name, String text, Precondition precondition) throws StoreException {
    store.write(newFile(name, text.length(), precondition), Payload.of(text.getBytes(UTF_8)));
  }
}
