package dev.barge.testkit.net;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;

/** A proxy's connection to the server behind it, closed at the latest when the proxy is. */
public final class Tunnel implements AutoCloseable {
  /** Moves one direction's bytes, and returns when that direction is over. */
  public interface Pump {
    void move(InputStream from, OutputStream to) throws IOException;
  }

  private final LoopbackServer owner;
  private final Socket upstream = new Socket(Proxy.NO_PROXY);

  public Tunnel(LoopbackServer owner, InetAddress address, int port) throws IOException {
    if (!address.isLoopbackAddress()) {
      throw new IllegalArgumentException("Not a loopback address: " + address);
    }
    this.owner = owner;
    owner.adopt(upstream);
    try {
      upstream.setTcpNoDelay(true);
      upstream.connect(new InetSocketAddress(address, port));
    } catch (IOException e) {
      owner.release(upstream);
      throw e;
    }
  }

  public void send(byte[] bytes) throws IOException {
    upstream.getOutputStream().write(bytes);
  }

  /** Relays both ways until the direction towards the client is over. */
  public void relay(InputStream fromClient, OutputStream toClient, Pump up, Pump down)
      throws IOException {
    owner.spawn(
        () -> {
          try {
            up.move(fromClient, upstream.getOutputStream());
          } finally {
            // Only half, as the reply may still be on its way.
            upstream.shutdownOutput();
          }
        });
    down.move(upstream.getInputStream(), toClient);
  }

  @Override
  public void close() {
    owner.release(upstream);
  }
}
