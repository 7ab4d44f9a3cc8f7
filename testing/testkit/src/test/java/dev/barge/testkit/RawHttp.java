package dev.barge.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.barge.testkit.net.LoopbackServer;
import java.io.IOException;
import java.net.Socket;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sends literal text to a loopback port, and returns all that comes back. */
final class RawHttp {
  private RawHttp() {}

  static String request(String methodAndTarget, String... headers) {
    return methodAndTarget
        + " HTTP/1.1\r\n"
        + Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining())
        + "Connection: close\r\n\r\n";
  }

  static String exchange(int port, String text) throws IOException {
    try (var socket = new Socket(LoopbackServer.address(), port)) {
      socket.getOutputStream().write(text.getBytes(ISO_8859_1));
      return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }
  }
}
