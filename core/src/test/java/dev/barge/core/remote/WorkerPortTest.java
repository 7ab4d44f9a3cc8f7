package dev.barge.core.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class WorkerPortTest {
  @Test
  void onlyTheJobsOwnTicketLetsAWorkerIn() throws Exception {
    BlockingQueue<Socket> admitted = new LinkedBlockingQueue<>();
    try (WorkerPort workerPort = WorkerPort.open("127.0.0.1")) {
      Ticket ticket = workerPort.listen((plain, tls) -> admitted.add(plain));
      Ticket ofAnotherJob = Ticket.issue(ticket.hosts(), ticket.port());

      try (Socket mistaken = new Socket(InetAddress.getLoopbackAddress(), ticket.port());
          Socket keyless = new Socket(InetAddress.getLoopbackAddress(), ticket.port());
          Socket own = new Socket(InetAddress.getLoopbackAddress(), ticket.port())) {
        assertThatThrownBy(() -> ofAnotherJob.secure(mistaken, true))
            .isInstanceOf(IOException.class);
        // It knows the certificate, which is no secret, and has another key.
        Ticket wrongKey =
            Ticket.parse(ticket.text().replace(ticket.secret(), ofAnotherJob.secret()));
        assertThatThrownBy(() -> wrongKey.secure(keyless, true).getInputStream().read())
            .isInstanceOf(IOException.class);
        Ticket.parse(ticket.text()).secure(own, true);

        assertThat(admitted.take().getPort()).isEqualTo(own.getLocalPort());
        assertThat(admitted).isEmpty();
      }
    }
  }

  @Test
  void aDamagedTicketIsRefusedWithoutBeingShown() {
    Ticket ticket = Ticket.issue(List.of("127.0.0.1"), 1);

    assertThatThrownBy(() -> Ticket.parse(ticket.secret()))
        .hasNoCause()
        .hasMessageContaining("no ticket")
        .hasMessageNotContaining(ticket.secret());
  }
}
