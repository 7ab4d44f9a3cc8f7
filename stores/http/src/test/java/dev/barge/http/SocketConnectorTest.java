package dev.barge.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SocketConnectorTest {
  private static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  private static InetSocketAddress addressOf(ServerSocket server) {
    return (InetSocketAddress) server.getLocalSocketAddress();
  }

  @Test
  void aSilentAddressIsPassedOver() throws IOException {
    List<SocketChannel> queued = new ArrayList<>();
    try (ServerSocket silent = listen();
        ServerSocket live = listen()) {
      // A listener whose queue is full answers nothing.
      for (int i = 0; i < 4; i++) {
        SocketChannel waiting = SocketChannel.open();
        queued.add(waiting);
        waiting.configureBlocking(false);
        waiting.connect(addressOf(silent));
      }

      try (SocketChannel channel =
          SocketConnector.connect(List.of(addressOf(silent), addressOf(live)))) {
        assertThat(channel.getRemoteAddress()).isEqualTo(addressOf(live));
      }
    } finally {
      for (SocketChannel waiting : queued) {
        waiting.close();
      }
    }
  }

  @Test
  void itFailsOnceAllHaveRefused() throws IOException {
    List<InetSocketAddress> closed;
    try (ServerSocket one = listen();
        ServerSocket other = listen()) {
      closed = List.of(addressOf(one), addressOf(other));
    }

    assertThatThrownBy(() -> SocketConnector.connect(closed).close())
        .isInstanceOf(ConnectException.class);
  }
}
