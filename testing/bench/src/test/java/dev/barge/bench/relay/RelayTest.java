package dev.barge.bench.relay;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class RelayTest {
  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void carriesEveryByteAndTheEndOfEachDirection() throws Exception {
    byte[] sent = new byte[20_000_000];
    new Random(1).nextBytes(sent);
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket server = new ServerSocket(0, 1, loopback);
        Relay relay =
            Relay.start(server.getLocalPort(), new Relay.Shape(Duration.ofMillis(5), 500_000_000));
        Socket client = new Socket(loopback, relay.port())) {
      FutureTask<Integer> echo =
          new FutureTask<>(
              () -> {
                try (Socket socket = server.accept()) {
                  byte[] request = socket.getInputStream().readAllBytes();
                  socket.getOutputStream().write(request);
                  return request.length;
                }
              });
      new Thread(echo).start();

      client.getOutputStream().write(sent);
      assertThat(relay.openConnections()).isEqualTo(1);
      client.shutdownOutput();

      assertThat(client.getInputStream().readAllBytes()).isEqualTo(sent);
      assertThat(echo.get()).isEqualTo(sent.length);
      assertThat(relay.bytesCrossed()).isEqualTo(2L * sent.length);
    }
  }
}
