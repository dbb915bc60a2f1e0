/** The broker's rules, which know no wire. */
@NullMarked
package io.basaltmq.broker.core;

import org.jspecify.annotations.NullMarked;
