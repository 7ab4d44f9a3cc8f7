package dev.barge.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AccessTest {
  private static final List<String> GROUPS = List.of("staff", "finance");

  /** Everyone but the owner, by the groups that they are in. */
  private static final List<Set<String>> USERS =
      List.of(Set.of(), Set.of("staff"), Set.of("finance"), Set.copyOf(GROUPS));

  private static int rights(Access access, Set<String> user) {
    return (user.contains(access.group()) ? access.mode() >> 3 : access.mode()) & 7;
  }

  private static List<Access> everyAccess() {
    List<Access> all = new ArrayList<>();
    for (int mode = 0700; mode <= 0777; mode++) {
      for (String group : GROUPS) {
        all.add(new Access(mode, group));
      }
    }
    return all;
  }

  @Test
  void aCopyInAnyGroupGivesNobodyMore() {
    for (Access source : everyAccess()) {
      for (String group : GROUPS) {
        int restored = group.equals(source.group()) ? source.groupOnlyBits() : 0;
        Access copy = new Access(Access.fileMode(source) | restored, group);
        for (Set<String> user : USERS) {
          assertThat(rights(copy, user) & ~rights(source, user)).isZero();
        }
      }
    }
  }

  @Test
  void aFileBehindADirectoryIsOpenOnlyToThoseWhoCouldReachIt() {
    for (Access file : everyAccess()) {
      for (Access directory : everyAccess()) {
        for (Set<String> user : USERS) {
          int reachable = (rights(directory, user) & 1) == 0 ? 0 : rights(file, user);
          assertThat(rights(file.behind(directory), user) & ~reachable).isZero();
          assertThat(
                  rights(Access.both(file, directory), user)
                      & ~(rights(file, user) & rights(directory, user)))
              .isZero();
        }
      }
    }
  }

  @Test
  void ordinaryModesSurvive() {
    Access file = new Access(0644, "staff");
    assertThat(Access.fileMode(file.behind(new Access(0755, "finance")))).isEqualTo(0644);
    assertThat(new Access(0640, "staff").groupOnlyBits()).isEqualTo(0040);
  }
}
