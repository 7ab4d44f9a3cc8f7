/**
 * The access keys that requests are signed with, and what the services have in common in finding
 * them.
 */
@NullMarked
package dev.barge.store.s3.auth;

import org.jspecify.annotations.NullMarked;
