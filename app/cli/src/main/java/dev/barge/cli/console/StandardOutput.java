package dev.barge.cli.console;

import dev.barge.store.ArrayOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Remembers why a command's result could not be written. */
final class StandardOutput extends ArrayOutput {
  private final OutputStream out;
  private volatile @Nullable IOException failure;
  private volatile boolean readerLeft;

  StandardOutput(OutputStream out) {
    this.out = out;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    IOException earlier = failure;
    if (earlier != null) {
      throw earlier;
    }
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      readerLeft = isBrokenPipe(e);
      failure = e;
      throw e;
    }
  }

  /** Java gives only the system's words, which are in the user's language. */
  private static boolean isBrokenPipe(IOException error) {
    try {
      Pipe pipe = Pipe.open();
      pipe.source().close();
      try (Pipe.SinkChannel sink = pipe.sink()) {
        sink.write(ByteBuffer.allocate(1));
      }
      return false;
    } catch (IOException broken) {
      return Objects.equals(broken.getMessage(), error.getMessage());
    }
  }

  @Nullable IOException failure() {
    return failure;
  }

  /** Whether the other end of a pipe was closed, as by {@code head}. */
  boolean hasLostReader() {
    return readerLeft;
  }
}
