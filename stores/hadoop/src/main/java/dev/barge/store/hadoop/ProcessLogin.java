package dev.barge.store.hadoop;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Hadoop's one login for the whole process, and whether it is that of a program around Barge. */
final class ProcessLogin {
  private static volatile @Nullable UserGroupInformation own;

  private ProcessLogin() {}

  static void set(UserGroupInformation user) {
    own = user;
    UserGroupInformation.setLoginUser(user);
  }

  /** Who the surrounding program is acting as. Null if it has not logged in. */
  static @Nullable UserGroupInformation ofHost() throws IOException {
    Object login = peek();
    return login == null || login.equals(own) ? null : UserGroupInformation.getCurrentUser();
  }

  /** Hadoop's getter would log in, which is slow, and fails for a user who has no name. */
  private static @Nullable Object peek() throws IOException {
    try {
      Field field = UserGroupInformation.class.getDeclaredField("loginUserRef");
      field.setAccessible(true);
      return ((AtomicReference<?>) field.get(null)).get();
    } catch (ReflectiveOperationException e) {
      // The program has brought another version of Hadoop.
      return UserGroupInformation.getLoginUser();
    }
  }
}
