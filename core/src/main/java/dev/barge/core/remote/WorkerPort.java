package dev.barge.core.remote;

import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The client's port, which accepts only holders of its ticket. */
final class WorkerPort implements AutoCloseable {
  private static final int MAX_HANDSHAKES = 256;
  private static final Pattern ADDRESS =
      Pattern.compile("(?:\\[([\\w:.%]+)]|([\\w.-]*))(?::(\\d{1,5}))?");
  private static final String OPTION = "--client-address";

  private final ServerSocket server;
  private final List<String> hosts;
  private final Semaphore handshakes = new Semaphore(MAX_HANDSHAKES);

  /** Is given each worker's connection, before and after TLS. */
  interface Acceptor {
    void connected(Socket plain, Socket tls);
  }

  private WorkerPort(ServerSocket server, List<String> hosts) {
    this.server = server;
    this.hosts = hosts;
  }

  static WorkerPort open(@Nullable String address) throws StoreException {
    Matcher parts = ADDRESS.matcher(address == null ? "" : address.strip());
    if (!parts.matches() || (parts.group(3) != null && Integer.parseInt(parts.group(3)) > 0xffff)) {
      throw StoreException.invalid(
          OPTION, "takes HOST, HOST:PORT or :PORT, not \"" + address + "\".");
    }
    String host = parts.group(1) != null ? parts.group(1) : parts.group(2);
    int port = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
    try {
      InetAddress named = host.isEmpty() ? null : InetAddress.getByName(host);
      List<String> hosts =
          named == null || named.isAnyLocalAddress() ? ownAddresses() : List.of(host);
      // An address that is not this machine's own is one that something forwards to it.
      boolean own =
          named != null
              && (named.isLoopbackAddress() || NetworkInterface.getByInetAddress(named) != null);
      return new WorkerPort(new ServerSocket(port, MAX_HANDSHAKES, own ? named : null), hosts);
    } catch (IOException e) {
      throw StoreException.invalid(
          OPTION,
          (e instanceof UnknownHostException
                  ? "no machine is named " + host
                  : "cannot listen for workers: " + StoreException.summary(e))
              + ". Give an address and a free port at which the cluster's nodes reach this machine.");
    }
  }

  /** IPv4 first, and loopback last, for a cluster on this machine. */
  private static List<String> ownAddresses() throws IOException {
    List<InetAddress> addresses = new ArrayList<>();
    for (NetworkInterface nic : Collections.list(NetworkInterface.getNetworkInterfaces())) {
      if (nic.isUp()) {
        nic.inetAddresses()
            .filter(address -> !address.isLinkLocalAddress())
            .forEach(addresses::add);
      }
    }
    addresses.sort(
        Comparator.comparing(InetAddress::isLoopbackAddress)
            .thenComparing(address -> address.getAddress().length));
    return addresses.stream()
        .map(address -> address.getHostAddress().replaceFirst("%.*", ""))
        .toList();
  }

  /** Starts accepting workers, and returns the ticket that they need. */
  Ticket listen(Acceptor acceptor) {
    Ticket ticket = Ticket.issue(hosts, server.getLocalPort());
    Threads.start("worker-port", () -> accept(ticket, acceptor));
    return ticket;
  }

  private void accept(Ticket ticket, Acceptor acceptor) {
    // Setting TLS up takes a while, and the cluster takes longer to start the first worker.
    ticket.context();
    while (!server.isClosed()) {
      handshakes.acquireUninterruptibly();
      try {
        Socket plain = server.accept();
        Threads.start("handshake", () -> handshake(plain, ticket, acceptor));
      } catch (IOException e) {
        handshakes.release();
      }
    }
  }

  private void handshake(Socket plain, Ticket ticket, Acceptor acceptor) {
    try {
      acceptor.connected(plain, ticket.secure(plain, /* asWorker= */ false));
    } catch (IOException unauthenticated) {
      closeQuietly(plain);
    } finally {
      handshakes.release();
    }
  }

  static void closeQuietly(Closeable socket) {
    try {
      socket.close();
    } catch (IOException ignored) {
      // Nothing more was to be sent on it.
    }
  }

  @Override
  public void close() {
    closeQuietly(server);
  }
}
