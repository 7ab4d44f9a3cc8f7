package dev.barge.store.hadoop;

import dev.barge.store.Delegation;
import dev.barge.store.StoreException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Base64;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * The content of a Hadoop store's {@link Delegation}.
 *
 * @param realName of the user who acts for the named one; empty if none does, or tokens tell
 */
record DelegatedUser(boolean secured, String name, String realName, Credentials tokens) {
  static DelegatedUser of(UserGroupInformation user, boolean secured, Credentials tokens) {
    UserGroupInformation real = user.getRealUser();
    return secured
        ? new DelegatedUser(true, user.getShortUserName(), "", tokens)
        : new DelegatedUser(
            false, user.getUserName(), real == null ? "" : real.getUserName(), tokens);
  }

  static DelegatedUser decode(Delegation delegation) throws StoreException {
    try {
      DataInputStream in =
          new DataInputStream(
              new ByteArrayInputStream(Base64.getDecoder().decode(delegation.secret())));
      DelegatedUser delegate =
          new DelegatedUser(in.readBoolean(), in.readUTF(), in.readUTF(), new Credentials());
      delegate.tokens.readTokenStorageStream(in);
      return delegate;
    } catch (IOException | RuntimeException e) {
      throw StoreException.invalid(
          delegation.store(), "its delegation is damaged. Run one version of Barge everywhere.");
    }
  }

  String encode() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeBoolean(secured);
    out.writeUTF(name);
    out.writeUTF(realName);
    tokens.writeTokenStorageToStream(out);
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  /** A new user, who has no tokens yet. */
  UserGroupInformation user() {
    return realName.isEmpty()
        ? UserGroupInformation.createRemoteUser(name)
        : UserGroupInformation.createProxyUser(
            name, UserGroupInformation.createRemoteUser(realName));
  }
}
