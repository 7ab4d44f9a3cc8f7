package dev.barge.testkit.objectstore;

/**
 * A key pair.
 *
 * @param sessionToken empty unless the key is temporary
 */
public record AccessKey(String id, String secret, String sessionToken) {}
