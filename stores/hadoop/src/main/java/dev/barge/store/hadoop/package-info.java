/** What every way into Hadoop needs: its configuration, logins and errors. */
@NullMarked
package dev.barge.store.hadoop;

import org.jspecify.annotations.NullMarked;
