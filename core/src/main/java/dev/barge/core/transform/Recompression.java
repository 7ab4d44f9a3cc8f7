package dev.barge.core.transform;

import dev.barge.core.compare.Verdict;
import dev.barge.core.format.Codec;
import dev.barge.core.list.Item;
import dev.barge.core.read.Fingerprint;
import dev.barge.core.read.InputFiles;
import dev.barge.core.read.ReadTask;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.Promise;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.write.Destination;
import dev.barge.core.write.Producer;
import dev.barge.core.write.Transform;
import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes a file with the content of another, and a codec of its own. */
public record Recompression(Item file, Codec codec) implements Producer {
  /** How much larger than a compressed file its content is taken to be, at a guess. */
  public static final int USUAL_RATIO = 5;

  /** The content of a file, by the codec that its name claims. */
  public static InputStream content(Item file, InputStream in) {
    return Codec.of(file.entry().path()).decode(in, file.entry().size(), file.uri());
  }

  /** About how much content the files have. */
  public static long contentBytes(List<Item> files) {
    long bytes = 0;
    for (Item file : files) {
      bytes +=
          file.entry().size() * (Codec.of(file.entry().path()) == Codec.NONE ? 1 : USUAL_RATIO);
    }
    return bytes;
  }

  @Override
  public List<Item> inputs() {
    return List.of(file);
  }

  @Override
  public long workingBytes() {
    return Codec.of(file.entry().path()).bytesToDecode() + codec.bytesToEncode(likelyBytes());
  }

  @Override
  public void make(InputFiles inputs, OutputStream out, TaskGroup tasks) throws IOException {
    try (InputStream in = content(file, inputs.next());
        OutputStream encoder = codec.encode(out, likelyBytes(), tasks::beside)) {
      in.transferTo(encoder);
    }
  }

  @Override
  public long likelyBytes() {
    return contentBytes(inputs());
  }

  @Override
  public Attributes attributesFrom(Attributes read) {
    return new To(codec).attributesFrom(read);
  }

  /** Gives a file this codec. */
  public record To(Codec codec) implements Transform {
    /** These say how the input's bytes are to be taken, and would be wrong. */
    private static final List<String> OF_THE_BYTES = List.of("content-encoding", "content-type");

    @Override
    public String id(Entry source) {
      return "from " + Codec.of(source.path()).label();
    }

    @Override
    public Producer producer(Item source, Destination destination) {
      return new Recompression(source, codec);
    }

    /** By their contents, whatever their codecs. A copy that cannot be decoded differs. */
    @Override
    public Promise<Verdict> compare(TaskGroup tasks, Item source, Item copy) {
      return tasks
          .run(new ContentPrint(source))
          .then(
              original ->
                  tasks
                      .run(new ContentPrint(copy))
                      .map(original::equals)
                      .recover(
                          copy.uri(),
                          failure ->
                              failure.kind() == StoreException.Kind.FAILED
                                      || failure.kind() == StoreException.Kind.LOST
                                  ? Promise.of(false)
                                  : Promise.failed(failure)))
          .map(equal -> new Verdict(Verification.READ_BACK, equal));
    }

    @Override
    public Attributes attributesFrom(Attributes source) {
      Map<String, String> headers = new HashMap<>(source.contentHeaders());
      headers.keySet().removeAll(OF_THE_BYTES);
      return source.withHeaders(headers);
    }
  }

  /** Whether one file has content, and another's starts with all of it. Both are read here. */
  public static boolean startsWithAllOf(TaskGroup tasks, Item file, Item start)
      throws StoreException {
    Fingerprint wanted = new ContentPrint(start).run(tasks, Meter.NONE);
    return wanted.length() > 0
        && wanted.equals(
            InputFiles.read(
                tasks, file, /* whole= */ true, raw -> print(content(file, raw), wanted.length())));
  }

  /** Of a stream's first bytes. Closes it. */
  private static Fingerprint print(InputStream content, long maxBytes) throws IOException {
    Fingerprint.Taker taker = new Fingerprint.Taker();
    byte[] buffer = new byte[1 << 13];
    try (content) {
      for (long left = maxBytes; left > 0; ) {
        int count = content.read(buffer, 0, (int) Math.min(buffer.length, left));
        if (count < 0) {
          break;
        }
        taker.write(buffer, 0, count);
        left -= count;
      }
    }
    return taker.soFar();
  }

  private record ContentPrint(Item file) implements ReadTask<Fingerprint> {
    @Override
    public Fingerprint run(TaskGroup tasks, Meter meter) throws StoreException {
      return InputFiles.read(
          tasks, file, /* whole= */ true, raw -> print(content(file, raw), Long.MAX_VALUE));
    }

    @Override
    public Size size() {
      return new Size(0, 0, file.entry().size());
    }
  }
}
