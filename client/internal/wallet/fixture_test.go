package wallet

import "testing"

func TestAPaymentOfVersion1Opens(t *testing.T) {
	payment, err := (&Payer{path: "../../../testdata/formats/v1/payment.json"}).Unfinished()
	if err != nil || payment == nil || payment.Payload.Authorization.Value != 10000 {
		t.Errorf("got %+v and %v", payment, err)
	}
}
