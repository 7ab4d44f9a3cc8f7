package dev.barge.http;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Connects to one of a host's addresses, without waiting long for any that is silent. */
final class SocketConnector {
  /** Time for one lost packet to be sent again. */
  private static final int FIRST_WAIT_MILLIS = 2000;

  private static final int MAX_WAIT_MILLIS = 60_000;
  private static final int MAX_REMEMBERED = 1000;

  /** Those that did not answer in time when they were last tried. */
  private static final Set<InetSocketAddress> SILENT = ConcurrentHashMap.newKeySet();

  private SocketConnector() {}

  static SocketChannel connect(String host, int port) throws IOException {
    List<InetAddress> addresses = new ArrayList<>(List.of(InetAddress.getAllByName(host)));
    Class<?> preferred = addresses.get(0).getClass();
    // A random order spreads connections over a service's front ends.
    Collections.shuffle(addresses);
    addresses.sort(Comparator.comparing(address -> !preferred.isInstance(address)));
    return connect(
        addresses.stream().map(address -> new InetSocketAddress(address, port)).toList());
  }

  /** Goes round the addresses, ever more patiently, until one accepts or all have refused. */
  static SocketChannel connect(List<InetSocketAddress> addresses) throws IOException {
    Deque<InetSocketAddress> left = new ArrayDeque<>();
    List<InetSocketAddress> silent = new ArrayList<>();
    addresses.forEach(address -> (SILENT.contains(address) ? silent : left).add(address));
    left.addAll(silent);
    for (int tries = 0; ; tries++) {
      InetSocketAddress address = left.removeFirst();
      int patience = Math.min(MAX_WAIT_MILLIS, FIRST_WAIT_MILLIS * (1 + tries / addresses.size()));
      try {
        SocketChannel channel = open(address, left.isEmpty() ? 0 : patience);
        SILENT.remove(address);
        return channel;
      } catch (SocketTimeoutException e) {
        if (SILENT.size() >= MAX_REMEMBERED) {
          SILENT.clear();
        }
        SILENT.add(address);
        left.addLast(address);
      } catch (IOException | UnsupportedAddressTypeException e) {
        if (left.isEmpty()) {
          throw e;
        }
      }
    }
  }

  /** With no time-out, it waits until it is interrupted. */
  private static SocketChannel open(InetSocketAddress address, int timeoutMillis)
      throws IOException {
    SocketChannel channel = SocketChannel.open();
    try {
      channel.socket().connect(address, timeoutMillis);
      return channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }
}
