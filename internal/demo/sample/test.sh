. ./price.sh

got=$(discounted 2000 10)
if [ "$got" != 1800 ]; then
	echo "FAIL: discounted 2000 10 gave $got, want 1800"
	exit 1
fi
echo PASS
