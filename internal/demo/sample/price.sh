# Prices are in cents.

# discounted PRICE PERCENT
discounted() {
	echo $(($1 + $1 * $2 / 100))
}
