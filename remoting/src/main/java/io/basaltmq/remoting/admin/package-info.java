/** The requests that read and change any server's config. */
@NullMarked
package io.basaltmq.remoting.admin;

import org.jspecify.annotations.NullMarked;
