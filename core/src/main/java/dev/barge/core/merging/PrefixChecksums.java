package dev.barge.core.merging;

import dev.barge.core.format.Codec;
import dev.barge.core.list.Item;
import dev.barge.core.read.Fingerprint;
import dev.barge.core.read.InputFiles;
import dev.barge.core.read.ReadTask;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes the fingerprints of a file's first so many bytes, for each of some lengths.
 *
 * @param lengths in rising order, and none above the file's
 */
record PrefixChecksums(Item file, List<Long> lengths) implements ReadTask<PrefixChecksums.Found> {
  private static final int BUFFER_BYTES = 64 * 1024;

  /**
   * A fingerprint for each length.
   *
   * @param firstLineBytes of an uncompressed file, with the line break; at least the last length if
   *     there is none
   */
  record Found(List<Fingerprint> prints, long firstLineBytes) implements Serializable {}

  @Override
  public Found run(TaskGroup tasks, Meter meter) throws StoreException {
    return InputFiles.read(tasks, file, /* whole= */ true, this::read);
  }

  private Found read(InputStream in) throws IOException {
    Fingerprint.Taker taker = new Fingerprint.Taker();
    List<Fingerprint> prints = new ArrayList<>();
    byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, file.entry().size())];
    long firstLine = Codec.of(file.entry().path()) == Codec.NONE ? Long.MAX_VALUE : 0;
    long position = 0;
    for (long length : lengths) {
      while (position < length) {
        int count = in.readNBytes(buffer, 0, (int) Math.min(buffer.length, length - position));
        for (int i = 0; i < count && firstLine == Long.MAX_VALUE; i++) {
          firstLine = buffer[i] == '\n' ? position + i + 1 : firstLine;
        }
        taker.write(buffer, 0, count);
        position += count;
      }
      prints.add(taker.soFar());
    }
    return new Found(prints, firstLine);
  }

  @Override
  public Size size() {
    return new Size(0, 0, lengths.get(lengths.size() - 1));
  }
}
