/*
 * peek.h
 *		Looks for the detail's first row before the master is read, as the server's joins do.
 */
#ifndef JOINER_PEEK_H
#define JOINER_PEEK_H

#include "engine/executor/join.h"

typedef enum JoinerPeek
{
	JOINER_PEEK_GO_ON,
	JOINER_PEEK_NO_ROW, /* that could come out of the join */
	JOINER_PEEK_NO_KEYS /* every row is unmatched, and the master must stay unread */
} JoinerPeek;

/*
 * "reads_ahead" allows batches in the detail once the master has a row, and "reads_at_once" before
 * that too.
 */
extern JoinerPeek joiner_peek(JoinerJoin *join, JoinerBacklog *detail, bool reads_ahead,
							  bool reads_at_once);

#endif /* JOINER_PEEK_H */
