package dev.barge.fuzz;

import dev.barge.cli.manifest.ManifestParsers;
import dev.barge.history.records.RecordParsers;
import dev.barge.store.hadoop.har.IndexParsers;
import dev.barge.store.oci.KeyParsers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** What {@code scripts/fuzz} gives to Jazzer. An input's first byte chooses the parser. */
public final class Fuzz {
  static final List<Parser> PARSERS =
      Stream.of(
              TypedParsers.all(),
              PatternParsers.all(),
              ReplyParsers.all(),
              ContentParsers.all(),
              RecordParsers.all(),
              ManifestParsers.all(),
              IndexParsers.all(),
              KeyParsers.all())
          .flatMap(List::stream)
          .toList();

  private Fuzz() {}

  /** Loading classes allocates much, and must not count against an input. */
  public static void fuzzerInitialize() throws IOException {
    for (Parser parser : PARSERS) {
      for (byte[] sample : parser.samples()) {
        parser.reading().read(sample);
      }
    }
  }

  public static void fuzzerTestOneInput(byte[] input) {
    if (input.length > 0 && input[0] >= 0 && input[0] < PARSERS.size()) {
      PARSERS.get(input[0]).takes(Arrays.copyOfRange(input, 1, input.length));
    }
  }

  /** Writes the samples to a directory, as the first inputs. */
  public static void main(String[] arguments) throws IOException {
    Path corpus = Files.createDirectories(Path.of(arguments[0]));
    for (int index = 0; index < PARSERS.size(); index++) {
      List<byte[]> samples = PARSERS.get(index).samples();
      for (int i = 0; i < samples.size(); i++) {
        byte[] sample = samples.get(i);
        Files.write(
            corpus.resolve("sample-" + index + "-" + i),
            ByteBuffer.allocate(1 + sample.length).put((byte) index).put(sample).array());
      }
    }
  }
}
