package dev.barge.store.hadoop;

import org.apache.hadoop.net.StandardSocketFactory;

/**
 * Ordinary sockets, for clusters that may do without Kerberos. Hadoop keeps one RPC client for each
 * class of socket factory, with the settings of whoever came first. Without a second class, a
 * secured cluster and a simple one would have to agree on whether that is allowed.
 */
final class FallbackSockets extends StandardSocketFactory {}
