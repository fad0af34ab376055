package sandbox

func init() {
	backends[Native] = func(p Policy) (Sandbox, error) {
		return &seatbeltBox{policy: p, program: "/usr/bin/sandbox-exec", netstat: "/usr/sbin/netstat"}, nil
	}
	helpers = append(helpers, sweeperMain)
}
